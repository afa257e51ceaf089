find_package(CURL REQUIRED)
find_package(hwy REQUIRED)
find_package(onnxruntime REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(Python REQUIRED)

# ONNX's file format, under a name of our own: a second "onnx" package would abort a Python that imports the first.
file(READ ${Python_SITELIB}/onnx/onnx-ml.proto format)
string(REPLACE "package onnx;" "package egotrack.onnx;" format "${format}")
file(CONFIGURE OUTPUT format/onnx_format.proto CONTENT "${format}" @ONLY)
add_custom_command(
  OUTPUT format/onnx_format.pb.cc format/onnx_format.pb.h
  COMMAND protobuf::protoc --proto_path=format --cpp_out=lite:format onnx_format.proto
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/format/onnx_format.proto)
add_library(onnx_format STATIC format/onnx_format.pb.cc)
set_target_properties(onnx_format PROPERTIES UNITY_BUILD OFF)  # The lint knows generated code by its name.
target_compile_options(onnx_format PRIVATE -O1)
target_include_directories(onnx_format SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/format)
target_link_libraries(onnx_format PUBLIC protobuf::libprotobuf-lite)

set(bundled_folder ${PROJECT_BINARY_DIR}/share/egotrack)
add_subdirectory(from_dlib)

egotrack_layer(models
  PUBLIC egotrack_core opencv_core
  PRIVATE CURL::libcurl hwy::hwy onnx_format onnxruntime::onnxruntime opencv_imgproc OpenSSL::Crypto
  TEST egotrack_media opencv_dnn dlib_models TBB::tbb)
if(TARGET models_test)
  target_compile_definitions(models_test PRIVATE EGOTRACK_PYTHON_PACKAGES="${Python_SITELIB}")
  set_source_files_properties(model_store_test.cpp PROPERTIES COMPILE_OPTIONS -O0)  # Most of it is cpp-httplib.
endif()
add_dependencies(egotrack_models bundled_models)
