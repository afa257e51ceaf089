find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(egotrack ${sources})
target_link_libraries(egotrack PRIVATE egotrack_library $<COMPILE_ONLY:egotrack_jobs> opencv_core CLI11::CLI11
                                       indicators::indicators nlohmann_json::nlohmann_json TBB::tbb)
# CLI11 is slow to compile, so cli11.cpp does that once for all the commands.
target_compile_definitions(egotrack PRIVATE CLI11_COMPILE)
target_compile_options(egotrack PRIVATE -O1)

find_libraries_in(egotrack ../lib)
install(TARGETS egotrack DESTINATION bin COMPONENT program)
