# egotrack_layer(models)
