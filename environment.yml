# The compiler and libraries of conda-forge, for a build that docs/install.md describes.
name: exrink
channels:
  - conda-forge
dependencies:
  - cli11>=2.7
  - cmake>=4.4
  - cpp-httplib
  - doctest>=2.5
  - gcc>=16
  - gxx>=16
  - isa-l>=2.32
  - libdeflate>=1.25
  - libjpeg-turbo>=3.2
  - libopencolorio>=2.5
  - libpng>=1.6.59
  - libtiff>=4.7
  - ninja>=1.13
  - nlohmann_json>=3.12
  - openexr>=3.4
  - openimageio>=2.5
  - pkg-config
  - tbb-devel>=2023
  - tomlplusplus>=3.3
  - xsimd>=14
  - zlib>=1.3
