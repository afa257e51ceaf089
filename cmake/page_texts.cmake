# Joins files of the current layer's page/ folder into a constant, in egotrack/<layer>/page/<header>. The program then
# needs no file beside it.
function(egotrack_page_text layer header constant)
  set(text "")
  foreach(name ${ARGN})
    file(READ page/${name} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  endforeach()
  file(CONFIGURE OUTPUT include/egotrack/${layer}/page/${header} @ONLY
    CONTENT "#pragma once\nnamespace egotrack {\ninline constexpr const char* @constant@ = R\"page(@text@)page\";\n}\n")
  target_include_directories(egotrack_${layer} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
endfunction()
