egotrack_layer(jobs
  PUBLIC egotrack_bags egotrack_events egotrack_exchange egotrack_metrics egotrack_models egotrack_output egotrack_study
  PRIVATE egotrack_matching nlohmann_json::nlohmann_json opencv_imgproc TBB::tbb)
