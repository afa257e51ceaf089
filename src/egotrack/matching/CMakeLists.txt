# egotrack_layer(matching)
