# egotrack_layer(exchange)
