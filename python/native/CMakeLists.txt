# egotrack._native, which egotrack.vision wraps. In a checkout, a link in python/egotrack leads to it.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS native.cpp)  # One file serves Python 3.12 and later.
target_link_libraries(_native PRIVATE egotrack::egotrack)
set_target_properties(nanobind-static-abi3 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # It is not ours to lint.

set(EGOTRACK_LIB_FROM_MODULE _prefix/lib CACHE STRING "The way from the Python package to libegotrack")
find_libraries_in(_native ${EGOTRACK_LIB_FROM_MODULE})
install(TARGETS _native DESTINATION lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/egotrack
  COMPONENT python EXCLUDE_FROM_ALL)
