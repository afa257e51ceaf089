find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(egotrack ${sources})
target_link_libraries(egotrack PRIVATE egotrack_jobs CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json TBB::tbb)
# CLI11 is slow to compile, so cli11.cpp does that once for all the commands.
target_compile_definitions(egotrack PRIVATE CLI11_COMPILE)
# No lower: the linker takes the templates compiled here, std::string among them, for the whole program.
target_compile_options(egotrack PRIVATE -O1)
