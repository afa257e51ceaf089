egotrack_layer(metrics PUBLIC egotrack_core)
