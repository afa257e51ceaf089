# The tools that only making and trying the packages needs.
name: egotrack-packaging
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache=4
  - pip
  - python=3.11  # Not the one that builds, to show that the wheel does not depend on it.
  - pyyaml=6
  - rattler-build=0.63
