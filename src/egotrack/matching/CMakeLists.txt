find_package(hwy REQUIRED)
egotrack_layer(matching PUBLIC egotrack_core PRIVATE hwy::hwy)
