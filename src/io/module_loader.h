#pragma once

#include <string>

#include "base/error.h"

namespace exrink {

/// The address of a function in the module `exrink-NAME`, which stays loaded. Throws an Error of `kind` that says
/// that `purpose` needs the module.
void* load_module_function(const std::string& name, const char* function, ErrorKind kind, const std::string& purpose);

}  // namespace exrink
