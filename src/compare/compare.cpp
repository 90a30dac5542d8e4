#include "compare/compare.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <iterator>
#include <utility>
#include <vector>

#include "api/compare_files.h"
#include "base/files.h"
#include "base/runtime.h"
#include "base/text.h"
#include "batch/console.h"
#include "compare/accept.h"
#include "compare/config.h"
#include "compare/diff_images.h"
#include "compare/machine_formats.h"
#include "compare/outputs.h"
#include "compare/report.h"
#include "compare/result_text.h"
#include "io/output_file.h"

namespace exrink {
namespace {

void print_text(const CompareJob& comparison, const std::string& lines) {
  if (!comparison.json) print_result(lines + "\n");
}

void print_result(const CompareJob& comparison, const PairResult& result) {
  std::vector<std::string> lines = {std::format("{}: {}", get_name(result.status), make_printable(result.files.name))};
  if (result.status == Status::error) {
    print_message("error", result.reasons.front());
  } else {
    std::ranges::move(explain(result), std::back_inserter(lines));
  }
  print_text(comparison, join_strings(lines, "\n  "));
}

/// An unreadable file gives a result, not an exception.
PairResult compare_pair(const Context& context, const FilePair& files) {
  PairResult result{files};
  const Result<void> outcome = catch_errors(quote(files.test), [&] {
    if (!files.has_golden || !files.has_test) {
      open_complete_file(context.runtime(), files.has_golden ? files.golden : files.test);
      if (files.has_golden) return result.fail(Status::missing, "there is no test image " + quote(files.test));
      return result.fail(Status::extra, "there is no golden image " + quote(files.golden));
    }
    result.assign(get_or_throw(compare_files(context, files.golden, files.test, files.options)), format_option);
  });
  if (!outcome) result.fail(outcome.error());
  return result;
}

/// Returns the result for the first golden image that matches or is unreadable, or else that for `files.golden`.
PairResult compare_with_alternatives(const Context& context, const FilePair& files) {
  const auto start = std::chrono::steady_clock::now();
  PairResult result = compare_pair(context, files);
  const bool is_unreadable = result.status == Status::error && get_file_identity(files.golden);
  for (const std::string& path : files.alternatives) {
    if (result.status == Status::match || !files.has_test || is_unreadable || !get_file_identity(path)) continue;
    PairResult other =
        compare_pair(context, {.name = files.name, .golden = path, .test = files.test, .options = files.options});
    if (other.status == Status::different) {
      result.reasons.push_back(std::format("the alternative {} differs too", quote(path)));
      continue;
    }
    result = std::move(other);
    result.files = files;
    if (result.status == Status::match) result.alternative = path;
    break;
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

/// Inputs that cannot be listed give one result, so that the files for CI still say why the run failed.
std::vector<PairResult> compare_all(const Context& context, const CompareJob& comparison, InputKind kind) {
  const FilePair named{comparison.test, comparison.golden, comparison.test};
  if (comparison.accept && kind != InputKind::directory) require_same_format(named);
  CompareConfig config(comparison.config, comparison.options);
  std::vector<PairResult> results;
  std::vector<FilePair> pairs;
  try {
    Warnings warnings;
    pairs = list_pairs(comparison, kind, warnings);
    for (FilePair& files : pairs) config.apply_rules(files, kind == InputKind::directory);
    if (kind == InputKind::directory) warnings.append_range(config.warn_of_unused_rules());
    for (const Message& warning : warnings) print_message("warning", warning);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) throw;
    results.emplace_back(PairResult{named}).fail(error);
    print_result(comparison, results.back());
  }
  check_outputs(comparison, kind, pairs);
  for (const FilePair& files : pairs)
    print_result(comparison, results.emplace_back(compare_with_alternatives(context, files)));
  return results;
}

/// A lone pair always gets its image. Of many, those that differ do, and those that have one from an earlier run.
void write_diffs(const Runtime& runtime, const CompareJob& comparison, InputKind kind,
                 const std::vector<PairResult>& results) {
  runtime.parallel_for(results.size(), [&](size_t index) {
    const PairResult& result = results[index];
    if (!result.differences) return;
    const std::string path = get_diff_path(comparison, kind, result.files);
    if (kind != InputKind::file && result.status == Status::match && !get_file_identity(path)) return;
    write_diff_image(runtime, result, path);
  });
}

void accept_all(const Runtime& runtime, const CompareJob& comparison, std::vector<PairResult>& results) {
  const GoldenAcceptor acceptor(runtime, results);
  for (PairResult& result : results) {
    const FilePair& files = result.files;
    if (result.status == Status::missing) {
      print_message("warning", std::format("{} has no test image, and is kept. If it is obsolete, delete it yourself.",
                                           quote(files.golden)));
      result.code = ExitCode::ok;
    }
    if (!can_accept(result)) continue;
    acceptor.accept_image(result);
    if (result.accepted) {
      print_text(comparison,
                 std::format("accepted: {} -> {}", make_printable(files.test), make_printable(files.golden)));
    } else {
      print_result(comparison, result);
    }
  }
}

}  // namespace

ExitCode run_comparison(const Context& context, const CompareJob& comparison) {
  const InputKind kind = detect_input_kind(comparison);
  std::vector<PairResult> results = compare_all(context, comparison, kind);
  // An output that fails does not keep the others from being written.
  ExitCode worst = ExitCode::ok;
  const auto write = [&worst](const std::string& path, const auto& writer) {
    try {
      if (!path.empty()) writer();
    } catch (const Error& error) {
      print_message("error", error.message());
      worst = std::max(worst, get_exit_code(error));
    }
  };
  write(comparison.diff, [&] { write_diffs(context.runtime(), comparison, kind, results); });
  write(comparison.report, [&] { write_report(context.runtime(), comparison, results); });
  if (comparison.accept && worst == ExitCode::ok) accept_all(context.runtime(), comparison, results);

  const std::string command = accept_command(comparison, results);
  if (results.size() > 1) print_text(comparison, summarize(results));
  if (!command.empty()) print_text(comparison, "To accept: " + command);
  if (comparison.json) print_result(format_json(results, command));
  write(comparison.json_file, [&] { write_file(comparison.json_file, format_json(results, command)); });
  write(comparison.junit, [&] { write_file(comparison.junit, format_junit(results, command)); });
  return std::max(worst, get_exit_code(results));
}

}  // namespace exrink
