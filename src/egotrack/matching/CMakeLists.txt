find_package(hwy REQUIRED)
egotrack_layer(matching PUBLIC egotrack_core PRIVATE hwy::hwy)
# Unfused arithmetic rounds alike on every processor, so that all of them find the same peaks.
target_compile_options(egotrack_matching PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

if(BUILD_TESTING)
  target_link_libraries(deep_matching_bench PRIVATE opencv_imgproc opencv_imgcodecs)
endif()
