# libegotrack holds every layer. The program, the Python module and other people's programs all link this one copy.
include(CMakePackageConfigHelpers)

# Has the target find libraries in these folders, relative to its own, both in the build and once installed. To change
# them on installing, CMake would leave room in the build's list, and the loader reads that as the working folder.
function(find_libraries_in target)
  list(TRANSFORM ARGN PREPEND $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/ OUTPUT_VARIABLE folders)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${folders}" BUILD_WITH_INSTALL_RPATH ON)
endfunction()

add_library(egotrack_library SHARED ${layer_objects})
add_library(egotrack::egotrack ALIAS egotrack_library)
target_link_libraries(egotrack_library PRIVATE egotrack_api)
target_compile_features(egotrack_library PUBLIC cxx_std_20)
set_target_properties(egotrack_library PROPERTIES
  LINKER_LANGUAGE CXX OUTPUT_NAME egotrack EXPORT_NAME egotrack
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
find_libraries_in(egotrack_library .)
if(LINUX)
  # The loader then has few names to look up, and the libraries compiled in cannot clash with a user's own copies.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: *8egotrack*; local: *; };\n")
  target_link_options(egotrack_library PRIVATE
    LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map,-Bsymbolic-functions)
endif()

# These include one another and the standard library, and nothing else.
set(public_headers
  api/commands.h api/follower.h api/study.h
  core/box.h core/device.h core/errors.h core/failed_file.h core/progress.h core/recording.h core/track.h core/version.h
  follow/followed.h jobs/camera_options.h matching/deep_matcher.h matching/descriptor.h matching/seed.h
  redact/mask_style.h)
list(TRANSFORM public_headers PREPEND src/egotrack/)
target_sources(egotrack_library PUBLIC FILE_SET HEADERS BASE_DIRS src FILES ${public_headers})

install(TARGETS egotrack_library EXPORT egotrack
  LIBRARY DESTINATION lib COMPONENT program NAMELINK_COMPONENT development
  FILE_SET HEADERS DESTINATION include COMPONENT development)
install(EXPORT egotrack NAMESPACE egotrack:: FILE egotrackConfig.cmake DESTINATION lib/cmake/egotrack COMPONENT development)
write_basic_package_version_file(egotrackConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/egotrackConfigVersion.cmake DESTINATION lib/cmake/egotrack COMPONENT development)

if(BUILD_TESTING)
  # Programs that know only the public headers.
  foreach(source examples/who_was_there.cpp tests/vision_reference.cpp)
    cmake_path(GET source STEM program)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE egotrack::egotrack)
  endforeach()
endif()
