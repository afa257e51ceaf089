egotrack_layer(api PUBLIC egotrack_core PRIVATE egotrack_jobs TBB::tbb TEST opencv_imgproc)
