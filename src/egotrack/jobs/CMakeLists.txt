foreach(layer media models matching events bags people study metrics exchange output)
  list(APPEND layers $<TARGET_NAME_IF_EXISTS:egotrack_${layer}>)
endforeach()
egotrack_layer(jobs PUBLIC egotrack_core ${layers} PRIVATE TBB::tbb opencv_imgproc nlohmann_json::nlohmann_json)
