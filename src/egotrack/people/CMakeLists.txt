find_package(Eigen3 REQUIRED)
egotrack_layer(people PUBLIC egotrack_core PRIVATE egotrack_bags egotrack_crowd Eigen3::Eigen TBB::tbb)
