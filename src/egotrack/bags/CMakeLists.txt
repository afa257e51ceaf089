egotrack_layer(bags PUBLIC egotrack_core egotrack_media PRIVATE TBB::tbb)
