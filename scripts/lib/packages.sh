# shellcheck shell=bash disable=SC2034  # The scripts that source this file use the lists.
# Debian 12's names for what each job needs, and the function that installs them.

core_libraries=(doctest-dev libcli11-dev libcpp-httplib-dev libdeflate-dev libimath-dev libisal-dev libjpeg-dev
  libopenexr-dev libpng-dev libtbb-dev libtiff-dev libtomlplusplus-dev libxsimd-dev nlohmann-json3-dev zlib1g-dev)
# GCC 16 and CMake 4.4 are newer than Debian 12's, and must be installed already.
# OpenImageIO's CMake package refuses to load without the programs of openimageio-tools.
build_packages=(ninja-build pkgconf "${core_libraries[@]}" libopencolorio-dev libopenimageio-dev
  openimageio-tools)
python_packages=(python3 python3-numpy python3-openimageio python3-scipy)
module_packages=(pybind11-dev python3-dev python3-numpy)
module_options=(-DEXRINK_PYTHON=ON -DPython_EXECUTABLE=/usr/bin/python3)
test_packages=("${python_packages[@]}" binutils chromium chromium-driver groff-base jq librsvg2-bin libxml2-utils man-db
  parallel python3-pytest python3-selenium)
lint_packages=(clang-format-22 clang-tidy-22 git jq shellcheck)
bench_packages=("${python_packages[@]}" blender chromium chromium-driver librsvg2-bin python3-opencv python3-selenium
  time)

# Puts ruff and mypy on the path. Debian 12 has no current release of either, so they come from conda-forge.
install_python_linters() {
  local prefix=$PWD/build/python-linters
  PATH=$PATH:$prefix/bin
  command -v ruff >/dev/null && command -v mypy >/dev/null && return
  if ! command -v micromamba >/dev/null; then
    echo "ruff or mypy is missing. Install both, or micromamba, which then installs them in $prefix." >&2
    return 1
  fi
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge 'ruff>=0.16' 'mypy>=2.3' >&2
}

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so nothing is installed. Debian's names for what is needed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
