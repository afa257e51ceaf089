egotrack_layer(bags PUBLIC egotrack_core egotrack_matching egotrack_media egotrack_models PRIVATE opencv_imgproc TBB::tbb)
