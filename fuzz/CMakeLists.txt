# A project of its own, since libFuzzer needs clang. fuzz/run builds it.
cmake_minimum_required(VERSION 3.28)
project(egotrack_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)
foreach(library avcodec avformat avutil exif heif icui18n icuuc jpeg pugixml tiff tiffxx webp)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  list(APPEND libraries ${${library}_LIBRARY})
endforeach()

set(sources
  core/text_table
  exchange/event_table exchange/interval* exchange/mot exchange/sequence_info exchange/xml
  jobs/camera_options jobs/exclusion_rules jobs/follow_words jobs/typed_words
  media/*_format media/other_formats media/camera_autographer media/camera_logs media/camera_narrative
  media/camera_sensecam media/exif media/photo_source media/pupil_binary media/pupil_records media/pupil_tables
  media/spelled_time media/take media/video media/whole_photo media/written_time media/zone
  output/wording
  redact/extra_boxes)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/../src/egotrack/\\0.cpp")
file(GLOB sources ${sources})
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")

add_executable(fuzz_parsers parsers.cpp ${sources})
# Batches share the cost of the standard library's templates.
set_target_properties(fuzz_parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH layer)
  cmake_path(GET layer FILENAME layer)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${layer})
endforeach()
target_include_directories(fuzz_parsers PRIVATE ../src)
target_include_directories(fuzz_parsers SYSTEM PRIVATE ${CMAKE_PREFIX_PATH}/include)
set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
# What else these files do is never called, and the linker drops it with all that it would need.
target_compile_options(fuzz_parsers PRIVATE ${checks} -gline-tables-only -D_GLIBCXX_ASSERTIONS -ffunction-sections -fdata-sections)
target_link_options(fuzz_parsers PRIVATE ${checks} LINKER:--gc-sections,-z,start-stop-gc)
target_link_libraries(fuzz_parsers PRIVATE ${libraries} ${OpenCV_LIBS})
