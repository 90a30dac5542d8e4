#pragma once

#include "preview/job.h"

namespace exrink {

/// Prints the page's URL and serves it until the process is killed. Throws an Error if it cannot.
[[noreturn]] void serve_preview(const Context& context, const PreviewJob& job);

}  // namespace exrink
