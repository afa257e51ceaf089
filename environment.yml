# Everything that builds, tests and runs egotrack. `./run` creates this environment in .env/.
name: egotrack
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building. The old sysroot lets the result run on old clusters.
  - gxx=14
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - patchelf=0.19
  # The product. The conda recipe and the packages' notices read this section. The lgpl and headless builds keep GPL out.
  - cli11=2
  - cpp-httplib=0.43
  - dlib-cpp=20.0
  - eigen=5.0
  - face_recognition_models=0.3.0
  - ffmpeg=8.*=lgpl*
  - glib=2  # Pango's headers need its own.
  - icu=78
  - indicators=2.3
  - libboost-headers=1.91
  - libcurl=8
  - libexif=0.6
  - libheif=1.19.*=lgpl*
  - libhwy=1.4
  - libjpeg-turbo=3
  - libopencv=4.13.*=headless*
  - libprotobuf=6.33
  - libsqlite=3
  - libtiff=4
  - libwebp-base=1
  - nanobind=2.12
  - nlohmann_json=3.12
  - onnx=1.21
  - onnxruntime-cpp=1.24.2=*cpu
  - openh264=2.6
  - openssl=3
  - pango=1
  - pugixml=1.15
  - sqlitecpp=3.3
  - tbb-devel=2023
  # The Python package and egotrack-cohort.
  - dask-core=2026.8
  - distributed=2026.8
  - pandas=3.0
  - tqdm=4
  # The sample day, tests and benchmarks. The build also calibrates the bundled models on scikit-image's pictures.
  - gtest=1.17
  - matplotlib-base=3.11
  - pip
  - pytest=9
  - pytest-xdist=3
  - python=3.12
  - scikit-image=0.26
  - scipy=1.18
  # Checks.
  - clang-22=22.1  # clang-tidy needs its built-in headers.
  - clang-tools=22.1
  - mypy=1.20
  - pandas-stubs=3.0
  - ruff=0.16
