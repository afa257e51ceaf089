find_package(ICU REQUIRED COMPONENTS uc)
find_package(pugixml REQUIRED)
egotrack_layer(exchange PUBLIC egotrack_people PRIVATE egotrack_media ICU::uc nlohmann_json::nlohmann_json pugixml::pugixml
               TEST GTest::gmock)
target_include_directories(egotrack_exchange SYSTEM PRIVATE ${BOOST_HEADERS})
