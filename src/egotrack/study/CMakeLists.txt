find_package(SQLiteCpp REQUIRED)
# Its own file names SQLite's target in a way that CMake now warns of.
set_target_properties(SQLiteCpp PROPERTIES INTERFACE_LINK_LIBRARIES SQLite3::SQLite3)
egotrack_layer(study PUBLIC egotrack_people PRIVATE egotrack_models SQLiteCpp)
