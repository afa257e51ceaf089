if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

# With CMAKE_UNITY_BUILD a layer is compiled as one file, so its private names must differ from file to file.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# A file that Highway includes again for each instruction set must be compiled alone.
function(keep_kernels_apart)
  foreach(source ${ARGN})
    file(STRINGS ${source} repeated REGEX "foreach_target")
    if(repeated)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Makes the library egotrack_<name> from the current folder's *.cpp, the test program <name>_test from its *_test.cpp,
# and a benchmark program from each *_bench.cpp.
function(egotrack_layer name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE;TEST" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
  file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
  file(GLOB benchmarks CONFIGURE_DEPENDS *_bench.cpp)
  list(FILTER sources EXCLUDE REGEX "_(test|bench)\\.cpp$")
  keep_kernels_apart(${sources})

  add_library(egotrack_${name} STATIC ${sources})
  set_target_properties(egotrack_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(egotrack_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(egotrack_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(NOT BUILD_TESTING)
    return()
  endif()

  if(tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE egotrack_${name} ${arg_PRIVATE} ${arg_TEST} GTest::gtest_main)
    target_compile_options(${name}_test PRIVATE -O1)  # Tests take longer to compile than to run.
    gtest_discover_tests(${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
  endif()
  foreach(benchmark ${benchmarks})
    cmake_path(GET benchmark STEM program)
    add_executable(${program} ${benchmark})
    target_link_libraries(${program} PRIVATE egotrack_${name} ${arg_PRIVATE} ${arg_TEST})
  endforeach()
endfunction()
