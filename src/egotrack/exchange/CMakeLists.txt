egotrack_layer(exchange PUBLIC egotrack_core TEST GTest::gmock)
