find_package(hwy REQUIRED)
find_package(Threads REQUIRED)
egotrack_layer(matching PUBLIC egotrack_core PRIVATE hwy::hwy TEST Threads::Threads)
# Unfused arithmetic rounds alike on every processor, so that all of them find the same peaks.
target_compile_options(egotrack_matching PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
                                                 $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false --expt-relaxed-constexpr>)
if(CMAKE_CUDA_COMPILER)
  target_sources(egotrack_matching PRIVATE cuda_matcher.cu)
  target_compile_definitions(egotrack_matching PRIVATE EGOTRACK_CUDA)
endif()

if(BUILD_TESTING)
  target_link_libraries(deep_matching_bench PRIVATE opencv_imgproc opencv_imgcodecs)

  # To be carried to a machine with a GPU, with a copy of libhwy.so.1 beside it.
  target_link_options(cuda_matching_bench PRIVATE -static-libstdc++ -static-libgcc)
  set_target_properties(cuda_matching_bench PROPERTIES BUILD_RPATH $ORIGIN)
  add_test(NAME DeepMatching.CudaAgreesWithTheCpu COMMAND cuda_matching_bench test)
  set_tests_properties(DeepMatching.CudaAgreesWithTheCpu PROPERTIES SKIP_RETURN_CODE 77)
endif()
