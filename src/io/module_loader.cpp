#include "io/module_loader.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <format>
#include <system_error>

#include "base/text.h"

namespace exrink {

namespace {

/// Returns the file that contains this code: the shared library, or the program that it is linked into.
std::filesystem::path locate_own_binary() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&locate_own_binary), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  std::error_code ignored;
  const bool is_program = object == nullptr || *object->l_name == '\0';
  return std::filesystem::canonical(is_program ? "/proc/self/exe" : object->l_name, ignored);
}

}  // namespace

void* load_module_function(const std::string& name, const char* function, ErrorKind kind, const std::string& purpose) {
  const std::string file = "exrink-" + name + ".so";
  std::filesystem::path path;
  // In the build tree, beside the installed library, and relative to the installed program.
  for (const char* directory : {".", "exrink", EXRINK_MODULE_DIR}) {
    path = locate_own_binary().parent_path() / directory / file;
    if (std::error_code ignored; std::filesystem::exists(path, ignored)) break;
  }
  void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = module == nullptr ? nullptr : dlsym(module, function);
  if (address != nullptr) return address;
  throw Error(
      kind,
      std::format("{} needs the module {}, which cannot be loaded ({}). Install it with its libraries.", purpose, file,
                  make_printable(dlerror())));  // NOLINT(concurrency-mt-unsafe): glibc keeps it by thread.
}

}  // namespace exrink
