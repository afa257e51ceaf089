# CUDA is built when there is an nvcc that works with our C++ compiler. -DCMAKE_CUDA_COMPILER=NOTFOUND leaves it out.
include(CheckLanguage)
set(ENV{CUDAHOSTCXX} ${CMAKE_CXX_COMPILER})
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  # Code for 8.0 serves every 8.x. The driver compiles 9.0's PTX for what came later.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to compile for")
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)  # The product must start where CUDA is not installed.
  enable_language(CUDA)
endif()
