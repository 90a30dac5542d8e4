// exrink._native. It takes arrays through the buffer protocol, so one build serves NumPy 1 and 2.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <map>
#include <mutex>
#include <variant>

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include "aov/roles.h"
#include "base/overwrite_guard.h"
#include "base/text.h"
#include "cli/named_options.h"
#include "compare/machine_formats.h"
#include "compare/report.h"
#include "compare/result_text.h"
#include "exrink/inspect.h"
#include "io/open_image.h"
#include "metrics/compare_options.h"
#include "metrics/compare_sources.h"
#include "render/memory_frame.h"

namespace exrink {
namespace {

namespace py = pybind11;

using TextMap = std::map<std::string, std::string>;
using EffectList = std::vector<std::pair<std::string, TextMap>>;

/// Keeps the buffers of one call alive and unmoved.
class BufferViews {
 public:
  /// `array` has three axes, and a type of `SampleType`.
  template <class Data>
  BasicImageView<Data> create_view(const py::buffer& array) {
    static const std::map<char, SampleType> kTypes = {{'B', SampleType::uint8},
                                                      {'H', SampleType::uint16},
                                                      {'I', SampleType::uint32},
                                                      {'e', SampleType::float16},
                                                      {'f', SampleType::float32}};
    const py::buffer_info& info = buffers_.emplace_back(array.request(!std::is_const_v<Data>));
    const auto get_size = [&](size_t axis) {
      return static_cast<int>(std::min<py::ssize_t>(info.shape.at(axis), INT32_MAX));
    };
    return {info.ptr,
            get_size(1),
            get_size(0),
            get_size(2),
            kTypes.at(info.format.back()),
            Strides{info.strides[0], info.strides[1], info.strides[2]}};
  }

 private:
  std::vector<py::buffer_info> buffers_;
};

/// Contexts are never destroyed: their threads may be gone, at exit or in the child of a fork.
Context get_context(const ContextOptions& options) {
  static auto& contexts = *new std::map<std::tuple<pid_t, int, std::string, PipelineMode>, Context>();
  const std::tuple key(getpid(), options.thread_count, options.simd, options.pipeline_mode);
  if (!contexts.contains(key)) contexts.emplace(key, get_or_throw(Context::create(options)));  // The GIL guards it.
  return contexts.at(key);
}

/// While Python shuts down, it ends a daemon thread that asks for the GIL by unwinding its stack. The destructors there
/// need the GIL, so the thread sleeps instead, as it does from Python 3.14 on.
void restore_gil(PyThreadState* state) try { PyEval_RestoreThread(state); } catch (...) {
  for (;;) pause();
}

/// Runs `work(stop)` on another thread without the GIL, and stops it if a signal handler raises an exception.
template <class Work>
auto run_interruptibly(Work work) {
  const std::stop_source stop;
  auto future = std::async(std::launch::async, work, stop.get_token());
  const auto wait_for = [&](std::chrono::milliseconds timeout) {
    PyThreadState* state = PyEval_SaveThread();
    const bool is_ready = future.wait_for(timeout) == std::future_status::ready;
    restore_gil(state);
    return is_ready;
  };
  constexpr std::chrono::milliseconds kInterval(20);
  while (!wait_for(kInterval)) {
    if (PyErr_CheckSignals() == 0) continue;
    const py::error_already_set interrupt;
    stop.request_stop();
    while (!wait_for(kInterval)) continue;
    throw interrupt;  // NOLINT(misc-throw-by-value-catch-by-reference): it was taken while the GIL was held.
  }
  return future.get();
}

std::string format_parameter(std::string_view name) { return std::string(name); }

std::string format_text(const Message& message) { return make_printable(message.format_text(format_parameter)); }

std::vector<std::string> format_warnings(const Warnings& warnings) {
  return warnings | std::views::transform(format_text) | std::ranges::to<std::vector>();
}

NamedOptions parse_call(const std::string& look, const EffectList& effects, const TextMap& options) {
  Look specs;
  for (const auto& [type, settings] : effects) {
    const std::string origin = std::format("effects[{}]: ", specs.size());
    specs.push_back({type, {}, origin});
    for (const auto& [key, value] : settings) specs.back().settings.push_back({key, value, origin});
  }
  return parse_named_options(look, specs, options);
}

std::vector<std::string> draw_arrays(const std::map<std::string, py::buffer>& layers, const TextMap& attributes,
                                     const py::buffer& output, const std::string& look, const EffectList& effects,
                                     const TextMap& options) {
  const NamedOptions call = parse_call(look, effects, options);
  const Renderer renderer = get_or_throw(Renderer::create(get_context(call.machine), call.look, call.render));
  BufferViews buffers;
  FrameView frame{.attributes = attributes};
  for (const auto& [name, array] : layers) frame.layers[name] = buffers.create_view<const void>(array);
  const MutableImageView view = buffers.create_view<void>(output);
  Result<RenderReport> report =
      run_interruptibly([&](const std::stop_token& stop) { return renderer.draw_image(frame, view, stop); });
  // The input is an argument here, and not a file.
  if (!report && report.error().kind() == ErrorKind::input)
    throw Error(ErrorKind::invalid_argument, report.error().message(), report.error().warnings());
  return format_warnings(get_or_throw(std::move(report)).warnings);
}

std::vector<std::string> draw_paths(const std::string& input, const std::string& output, const std::string& look,
                                    const EffectList& effects, const TextMap& options) {
  const NamedOptions call = parse_call(look, effects, options);
  const Renderer renderer = get_or_throw(Renderer::create(get_context(call.machine), call.look, call.render));
  return format_warnings(run_interruptibly([&](const std::stop_token& stop) {
    return get_or_throw(renderer.draw_file(input, output, call.output, stop)).warnings;
  }));
}

std::pair<std::string, std::vector<std::string>> inspect_path(const std::string& path, const TextMap& options) {
  const NamedOptions call = parse_call("", {}, options);
  const FrameDescription frame =
      run_interruptibly([&, context = get_context(call.machine)](const std::stop_token& stop) {
        return get_or_throw(inspect_file(context, path, {.passes = call.render.passes}, stop));
      });
  return {format_frame_json(path, frame), format_warnings(frame.warnings)};
}

/// `images` are arrays or paths. Returns the JSON of a run of one image, and its text.
std::pair<std::string, std::string> compare_pair(const std::array<py::object, 2>& images, const TextMap& options,
                                                 const TextMap& machine, const std::string& report) {
  const Context context = get_context(parse_call("", {}, machine).machine);
  PairResult result{{.golden = "golden", .test = "test"}};
  FilePair& files = result.files;
  for (const auto& [name, value] : options) set_compare_option(files.options, name, value);
  for (const std::string& name : options | std::views::keys) require_option_of_metric(name, files.options.metric);
  BufferViews buffers;
  OverwriteGuard guard;
  if (!report.empty()) guard.add_output(report);
  const std::array paths = {&files.golden, &files.test};
  for (size_t side = 0; side < 2; ++side) {
    if (py::isinstance<py::bytes>(images[side])) {
      guard.check_input(*paths[side] = images[side].cast<std::string>());
    } else {
      const FrameView frame{.layers = {{"beauty", buffers.create_view<const void>(images[side])}}};
      files.sources[side] = open_frame_view(context.runtime(), frame, *paths[side]);
    }
  }
  files.name = files.test;
  run_interruptibly([&](const std::stop_token& stop) {
    const bool has_array = files.sources[0] || files.sources[1];
    for (size_t side = 0; side < 2 && has_array; ++side) {
      if (!files.sources[side]) files.sources[side] = open_image(context.runtime(), *paths[side]);
    }
    result.assign(has_array ? compare_sources(files.sources[0], files.sources[1], files.options, stop)
                            : get_or_throw(compare_files(context, files.golden, files.test, files.options, stop)),
                  format_parameter);
    if (report.empty() || result.status == Status::match) return;
    CompareJob job{.golden = files.golden, .test = files.test, .report = report};
    for (const auto& [name, value] : options) job.options.push_back({name, value});
    write_report(context.runtime(), job, {result}, stop);
  });
  return {format_json({result}, ""), join_strings(explain(result), "\n")};
}

void translate_error(std::exception_ptr exception) try {
  if (exception) std::rethrow_exception(std::move(exception));
} catch (const Error& error) {
  const ErrorKind kind = error.kind();
  std::vector<std::string> lines = format_warnings(error.warnings());
  lines.insert(lines.begin(), format_text(error.message()));
  PyErr_SetString(kind == ErrorKind::invalid_argument                     ? PyExc_ValueError
                  : kind == ErrorKind::input || kind == ErrorKind::output ? PyExc_OSError
                  : kind == ErrorKind::out_of_memory                      ? PyExc_MemoryError
                                                                          : PyExc_RuntimeError,
                  join_strings(lines, "\n").c_str());
}

}  // namespace
}  // namespace exrink

PYBIND11_MODULE(_native, module) {
  using namespace exrink;
  pybind11::register_local_exception_translator(translate_error);
  module.attr("VERSION") = EXRINK_VERSION;
  module.attr("INSPECTION_OPTIONS") = list_option_names(OptionScope::inspection);
  module.attr("IMAGE_OPTIONS") = list_option_names(OptionScope::image);
  module.attr("FILE_OPTIONS") = list_option_names(OptionScope::file);
  module.attr("COMPARISON_OPTIONS") = kCompareOptionNames;
  module.attr("ROLES") = kRoles | std::views::transform(&RoleInfo::name) | std::ranges::to<std::vector>();
  module.def("draw_arrays", draw_arrays);
  module.def("draw_paths", draw_paths);
  module.def("inspect_path", inspect_path);
  module.def("compare_pair", compare_pair);
}
