egotrack_layer(crowd PUBLIC egotrack_core PRIVATE opencv_core TBB::tbb TEST GTest::gmock)
