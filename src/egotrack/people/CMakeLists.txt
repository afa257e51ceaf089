egotrack_layer(people PUBLIC egotrack_core)
