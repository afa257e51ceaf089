cmake_minimum_required(VERSION 3.28)
project(egotrack VERSION 0.3.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(Python_FIND_VIRTUALENV STANDARD)  # Ours is the one in CMAKE_PREFIX_PATH, whichever the user has activated.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-sign-compare>")
if(LINUX)
  add_link_options(LINKER:--as-needed)  # Each library that is loaded for nothing slows every start.
endif()

include(CTest)
include(cmake/cuda.cmake)
include(cmake/layers.cmake)
include(cmake/page_texts.cmake)
include(cmake/sanitizers.cmake)
find_package(OpenCV 4.13 REQUIRED COMPONENTS core imgproc imgcodecs)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)

# Data flows down this list once: a layer includes only from layers above it.
foreach(layer core media models matching motion events bags follow crowd people study metrics exchange output redact review jobs api)
  add_subdirectory(src/egotrack/${layer})
  list(APPEND layer_objects $<TARGET_OBJECTS:egotrack_${layer}>)
endforeach()
include(cmake/library.cmake)
add_subdirectory(cli)
add_subdirectory(python/native)
