find_package(inja REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
egotrack_layer(output PUBLIC egotrack_people PRIVATE nlohmann_json::nlohmann_json pantor::inja OpenSSL::Crypto)

# The report's templates and style go into the program, which then needs no file beside it.
set(parts "")
foreach(name report.css companion.html report.html)
  file(READ page/${name} text)
  string(APPEND parts "{\"${name}\", R\"page(${text})page\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
endforeach()
configure_file(page/page.h.in include/egotrack/output/page.h @ONLY)
target_include_directories(egotrack_output SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
