# egotrack_layer(jobs)
