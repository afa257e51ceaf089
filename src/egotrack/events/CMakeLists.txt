# egotrack_layer(events)
