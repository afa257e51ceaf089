egotrack_layer(jobs
  PUBLIC egotrack_bags egotrack_crowd egotrack_events egotrack_exchange egotrack_follow egotrack_metrics egotrack_models
         egotrack_output egotrack_redact egotrack_review egotrack_study
  PRIVATE egotrack_matching egotrack_motion nlohmann_json::nlohmann_json opencv_imgproc TBB::tbb)
