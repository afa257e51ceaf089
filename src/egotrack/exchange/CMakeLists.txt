find_package(ICU REQUIRED COMPONENTS uc)
find_path(BOOST_HEADERS boost/tokenizer.hpp REQUIRED)
egotrack_layer(exchange PUBLIC egotrack_core PRIVATE ICU::uc TEST GTest::gmock)
target_include_directories(egotrack_exchange SYSTEM PRIVATE ${BOOST_HEADERS})
