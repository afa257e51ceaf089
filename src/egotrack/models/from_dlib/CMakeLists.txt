# The bundled set is made here, while building. Only the converter and the tests link dlib, with its BLAS.
find_package(dlib REQUIRED)
set(weights ${Python_SITELIB}/face_recognition_models/models)

add_library(dlib_models STATIC dlib_models.cpp)
target_compile_definitions(dlib_models PRIVATE EGOTRACK_DLIB_WEIGHTS="${weights}")
target_compile_options(dlib_models PRIVATE -O0)  # It runs for seconds, and would be optimised for a minute.
target_link_libraries(dlib_models PUBLIC egotrack_core opencv_core PRIVATE dlib::dlib)

add_executable(convert_dlib calibration.cpp convert_dlib.cpp rewrites.cpp)
target_compile_options(convert_dlib PRIVATE -O0)
target_link_libraries(convert_dlib PRIVATE dlib_models onnx_format opencv_imgproc)
set_target_properties(convert_dlib PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

set(converted detector scout aligner embedder calibration)
list(TRANSFORM converted REPLACE ".+" ${bundled_folder}/dlib_face_\\0.onnx)
add_custom_command(
  OUTPUT ${converted}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${bundled_folder}
  COMMAND ${CMAKE_COMMAND} -E env OPENBLAS_NUM_THREADS=1
    $<TARGET_FILE:convert_dlib> ${Python_SITELIB}/skimage/data/lfw_subset.npy ${bundled_folder}
  DEPENDS convert_dlib
  COMMENT "Converting the bundled models")
add_custom_target(bundled_models DEPENDS ${converted})
install(FILES ${converted} DESTINATION share/egotrack COMPONENT program)
