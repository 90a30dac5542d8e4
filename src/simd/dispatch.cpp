#include "simd/dispatch.h"

#include "base/error.h"
#include "base/text.h"

namespace exrink {
namespace kernel {
extern const Table kTable_scalar, kTable_sse2, kTable_avx2, kTable_avx512, kTable_neon;
}  // namespace kernel

namespace {

std::vector<const kernel::Table*> list_supported_tables() {
  std::vector<const kernel::Table*> tables = {&kernel::kTable_scalar};
#if defined(__x86_64__)
  tables.push_back(&kernel::kTable_sse2);
  if (__builtin_cpu_supports("avx2")) tables.push_back(&kernel::kTable_avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    tables.push_back(&kernel::kTable_avx512);
  }
#elif defined(__aarch64__)
  tables.push_back(&kernel::kTable_neon);
#endif
  return tables;
}

}  // namespace

std::vector<std::string> list_available_simd() {
  std::vector<std::string> names;
  for (const kernel::Table* table : list_supported_tables()) names.emplace_back(table->name);
  return names;
}

const kernel::Table& find_kernels(std::string_view name) {
  if (name.empty()) return *list_supported_tables().back();
  for (const kernel::Table* table : list_supported_tables()) {
    if (table->name == name) return *table;
  }
  throw argument_error("`simd` {}: this CPU runs {}. Give one of those.", quote(name),
                       join_strings(list_available_simd(), ", "));
}

}  // namespace exrink
