# complete_recipe.py adds what stands elsewhere: the version, the summary, the source, the libraries and the pins.
package:
  name: egotrack

build:
  python:
    version_independent: true
    entry_points:
      - egotrack-cohort = egotrack.cohort:main
  dynamic_linking:
    # The module's way to lib/ once it is installed, which is not its way there within the archive.
    rpath_allowlist: ["$ORIGIN/../../.."]
  script:
    env:
      HATCH_BUILD_NO_HOOKS: "1"  # The hook is what puts the program and its libraries in a wheel.
    content: |
      packaging/compile "$PREFIX" build all $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DPython_EXECUTABLE="$PYTHON" \
        -DEGOTRACK_LIB_FROM_MODULE=../../..
      "$PYTHON" -m pip install --no-deps --no-build-isolation .
      rm "$PREFIX/bin/egotrack"  # The wheel's launcher, in whose place the program itself goes.
      cmake --install build --strip
      cmake --install build --strip --component python
      mkdir -p "$SP_DIR/egotrack/_prefix/bin"
      ln -s ../../../../../../bin/egotrack "$SP_DIR/egotrack/_prefix/bin/egotrack"
      "$PYTHON" packaging/notices.py "$PREFIX/share/doc/egotrack"

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
  host:
    - hatchling
    - pip
    - python
    - python-abi3
    - scikit-image
  run:
    - dask-core
    - distributed
    - numpy
    - python
  ignore_run_exports:
    from_package:
      - dlib-cpp  # It only converts the bundled models.

tests:
  - script:
      - egotrack --version
      - python -c "import egotrack.vision"

about:
  license: Apache-2.0
  license_file: LICENSE
