# The peers and the scene generators, which are no part of the product. `./run bench` creates this in build/peers.
name: egotrack-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ffmpeg=*=gpl*
  - imageio
  - numpy
  - onnx
  - pillow
  - pip
  - python=3.12
  - pytorch-cpu
  - pyyaml
  - rich
  - scikit-image
  - scipy
  - tqdm
