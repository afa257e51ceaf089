egotrack_layer(core)
target_compile_definitions(egotrack_core PRIVATE EGOTRACK_VERSION="${PROJECT_VERSION}")
