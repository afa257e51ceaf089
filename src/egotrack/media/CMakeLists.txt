find_package(libjpeg-turbo REQUIRED)
find_package(libheif REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
egotrack_layer(media
  PUBLIC egotrack_core opencv_core
  PRIVATE opencv_imgproc opencv_imgcodecs libjpeg-turbo::jpeg heif ${EXIF_LIBRARY} TBB::tbb)
