# Conda environments for the scripts that source this. $build is their folder for what they make.

conda_program() {
  type -P micromamba || type -P mamba || type -P conda || {
    local platform
    platform=$(uname -sm | sed 's/Linux /linux-/; s/Darwin /osx-/; s/x86_64/64/')
    mkdir -p "$build"
    curl -fsSL -o "$build/micromamba" \
      "https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-$platform" &&
      chmod +x "$build/micromamba" && echo "$build/micromamba"
  }
}

# use_environment FILE FOLDER: creates it if it is missing or outdated, and puts it first on PATH.
use_environment() {
  # The copy of the file is written last, so an interrupted set-up starts again.
  if ! cmp -s "$1" "$2/environment.yml"; then
    echo "Installing the dependencies into $2" >&2
    local conda
    conda=$(conda_program)
    rm -rf "$2"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$conda" env create -q -p "$2" -f "$1" >&2
    cp "$1" "$2/environment.yml"
  fi
  export PATH=$2/bin:$PATH
}
