# egotrack_layer(metrics)
