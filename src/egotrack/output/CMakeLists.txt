find_package(OpenSSL REQUIRED COMPONENTS Crypto)
# Pango comes with no CMake package.
foreach(name pangocairo-1.0 pango-1.0 cairo gobject-2.0)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND pango ${${name}_LIBRARY})
endforeach()
foreach(header pango/pango.h cairo.h hb.h glib.h glibconfig.h)
  find_path(${header}_FOLDER ${header} PATH_SUFFIXES pango-1.0 cairo harfbuzz glib-2.0 lib/glib-2.0/include REQUIRED)
  set_property(SOURCE render_text.cpp APPEND PROPERTY COMPILE_OPTIONS -isystem${${header}_FOLDER})
endforeach()
egotrack_layer(output PUBLIC egotrack_metrics egotrack_people PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
target_link_libraries(egotrack_output PUBLIC egotrack_media PRIVATE ${pango} opencv_imgproc)
file(GLOB report_parts report*.cpp)
set_source_files_properties(${report_parts} PROPERTIES COMPILE_OPTIONS -O1)  # JSON is slow to compile.

egotrack_page_text(output shared_style.h kSharedStyle style.css)
egotrack_page_text(output shared_script.h kSharedScript
  app.js parts.js pictures.js timeline.js overview.js people.js events.js about.js)
egotrack_page_text(output report_script.h kReportScript report.js)
