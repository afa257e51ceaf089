egotrack_layer(media PUBLIC egotrack_core opencv_core)
