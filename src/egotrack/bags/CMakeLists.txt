# egotrack_layer(bags)
