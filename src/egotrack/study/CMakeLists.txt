find_package(SQLiteCpp REQUIRED)
egotrack_layer(study PUBLIC egotrack_people PRIVATE SQLiteCpp)
