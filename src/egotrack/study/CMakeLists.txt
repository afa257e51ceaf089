# egotrack_layer(study)
