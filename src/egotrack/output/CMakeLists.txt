# egotrack_layer(output)
