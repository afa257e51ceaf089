# egotrack_layer(people)
