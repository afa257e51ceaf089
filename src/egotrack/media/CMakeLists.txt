find_package(hwy REQUIRED)
find_package(libjpeg-turbo REQUIRED)
find_package(libheif REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(TIFF REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
find_library(TIFFXX_LIBRARY tiffxx REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_library(OPENH264_LIBRARY openh264 REQUIRED)
foreach(part avformat avcodec swresample swscale avutil)
  find_library(${part}_LIBRARY ${part} REQUIRED)
  list(APPEND ffmpeg ${${part}_LIBRARY})
endforeach()
egotrack_layer(media
  PUBLIC egotrack_core opencv_core
  PRIVATE opencv_imgproc opencv_imgcodecs libjpeg-turbo::jpeg heif ${EXIF_LIBRARY} ${ffmpeg} ${OPENH264_LIBRARY}
          hwy::hwy ICU::i18n ICU::uc nlohmann_json::nlohmann_json TIFF::TIFF ${TIFFXX_LIBRARY} ${WEBP_LIBRARY} TBB::tbb)
