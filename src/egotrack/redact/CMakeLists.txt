egotrack_layer(redact
  PUBLIC egotrack_bags egotrack_media egotrack_models
  PRIVATE egotrack_exchange egotrack_motion opencv_imgproc TBB::tbb)
