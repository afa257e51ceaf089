# egotrack._native, which egotrack.vision wraps. In a checkout, a link in python/egotrack leads to it.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS native.cpp)  # One file serves Python 3.12 and later.
target_link_libraries(_native PRIVATE egotrack::egotrack)
set_target_properties(nanobind-static-abi3 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # It is not ours to lint.

find_libraries_in(_native . ../../..)
install(TARGETS _native DESTINATION lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/egotrack
  COMPONENT python)
