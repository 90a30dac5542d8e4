exrink_add_library(simd
  SOURCES dispatch.cpp
  USES base)

# Compiles the one kernel source once for each instruction set; dispatch.cpp chooses among them.

function(exrink_add_kernels name xsimd_arch)
  set(target exrink_kernels_${name})
  add_library(${target} OBJECT table.cpp)
  target_link_libraries(${target} PRIVATE exrink_options xsimd)
  target_compile_definitions(${target} PRIVATE EXRINK_SIMD_NAME="${name}" EXRINK_SIMD_TABLE=kTable_${name}
                             $<$<BOOL:${xsimd_arch}>:EXRINK_XSIMD_ARCH=${xsimd_arch}>)
  # Optimized in every build type, so that no inline function is left for the linker to share between sets.
  target_compile_options(${target} PRIVATE -O3 ${ARGN})
  set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_sources(exrink_simd PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

exrink_add_kernels(scalar "" -fno-tree-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  exrink_add_kernels(sse2 sse2)
  # By default GCC copies a struct of vectors in 16-byte pieces, which stalls the wider loads that follow.
  exrink_add_kernels(avx2 avx2 -mavx2 -mmove-max=256)
  exrink_add_kernels(avx512 avx512bw -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl
                     -mprefer-vector-width=512 -mmove-max=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  exrink_add_kernels(neon neon64)
endif()
