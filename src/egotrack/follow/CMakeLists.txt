find_package(hwy REQUIRED)
egotrack_layer(follow
  PUBLIC egotrack_core egotrack_media egotrack_models
  PRIVATE egotrack_motion opencv_imgproc hwy::hwy TBB::tbb)
