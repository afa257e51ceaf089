egotrack_layer(output PUBLIC egotrack_people)
