# shellcheck shell=bash
# Building into build/. Source it from the top of the checkout.

source scripts/lib/packages.sh

# build TARGET [CMAKE_OPTION]...
build() {
  local target=$1 generator=()
  shift
  # A directory that is already configured keeps its generator.
  [[ -e build/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S . -B build --log-level=WARNING "${generator[@]}" "$@" >&2
  cmake --build build --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}

# ready_program [PACKAGE]...
# Installs those packages, and sets EXRINK to the program: the one that it already names, or else a fresh build.
ready_program() {
  if [[ -n ${EXRINK:-} ]]; then
    install_missing "$@"
  else
    install_missing "${build_packages[@]}" "$@"
    build exrink
    export EXRINK=$PWD/build/exrink
  fi
}
