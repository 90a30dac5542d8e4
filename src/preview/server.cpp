#include "preview/server.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>

#include <array>
#include <cstdint>
#include <format>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include "base/files.h"
#include "base/text.h"
#include "batch/console.h"
#include "io/module_loader.h"
#include "preview/modules/interface.h"
#include "preview/session.h"

namespace exrink {

/// The files of web/, which CMake compiles in.
std::string_view get_preview_page();

namespace {

using modules::HttpRequest;
using modules::HttpResponse;

constexpr size_t kMaxRequestBytes = 1U << 20U;

std::string generate_token() {
  std::array<uint64_t, 2> words{};
  if (getentropy(words.data(), sizeof words) != 0)
    throw output_error("no random token could be made ({}).", describe_errno());
  return std::format("{:016x}{:016x}", words[0], words[1]);
}

/// Takes a time that does not depend on where the texts differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  unsigned difference = given.size() == secret.size() ? 0 : 1;
  for (const auto [a, b] : std::views::zip(given, secret)) difference |= static_cast<unsigned char>(a ^ b);
  return difference == 0;
}

std::optional<HttpResponse> screen_request(const HttpRequest& request, const std::string& token, int port) {
  const auto get_header = [&](const char* name) {
    return request.headers.count(name) == 1 ? request.headers.find(name)->second : "";
  };
  const auto refuse = [](int status, std::string text) { return HttpResponse{status, "text/plain", std::move(text)}; };
  const std::string host = get_header("host");
  const std::string name = host.ends_with(std::format(":{}", port)) ? host.substr(0, host.rfind(':'))
                           : port == 80                             ? host
                                                                    : "";
  if (name != "127.0.0.1" && name != "localhost")
    return refuse(403, "The Host is not this server's. Open the URL that exrink printed.\n");
  if (request.headers.contains("origin") && get_header("origin") != "http://" + host)
    return refuse(403, "The request comes from another page.\n");
  if (!is_same_secret(request.token, token))
    return refuse(403, "The token is missing or wrong. Open the URL that exrink printed.\n");
  if (request.method == "GET") return std::nullopt;
  // The library would inflate a body, or read chunks, without a limit.
  const std::optional<size_t> length = parse_number<size_t>(get_header("content-length"));
  if (!length || *length > kMaxRequestBytes || request.headers.contains("transfer-encoding") ||
      request.headers.contains("content-encoding"))
    return refuse(413,
                  std::format("A request must be unencoded, with a Content-Length of at most {}.\n", kMaxRequestBytes));
  return std::nullopt;
}

void open_browser(std::string url) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  // In a session of its own, the browser outlives a Ctrl-C.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  std::string program = "xdg-open";
  const std::array<char*, 3> arguments = {program.data(), url.data(), nullptr};
  pid_t child = 0;
  int status = posix_spawnp(&child, program.c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (status == 0) waitpid(child, &status, 0);
  if (status != 0) print_message("warning", std::string("xdg-open could not start a browser. Open the URL yourself."));
}

}  // namespace

void serve_preview(const Context& context, const PreviewJob& job) {
  PreviewSession session(context, job);
  const std::string token = generate_token();
  int port = 0;
  modules::HttpServer server{.port = job.port,
                             .max_body_bytes = kMaxRequestBytes,
                             .response_headers = {{"Cache-Control", "no-store"},
                                                  {"Referrer-Policy", "same-origin"},
                                                  {"X-Content-Type-Options", "nosniff"},
                                                  {"X-Frame-Options", "DENY"}}};
  server.on_listening = [&](int bound_port) {
    port = bound_port;
    const std::string url = std::format("http://127.0.0.1:{}/?token={}", port, token);
    if (!catch_errors("the URL", [&] { print_result(url + "\n"); })) print_status(url + "\n");
    print_status("Press Ctrl-C to stop.\n");
    if (job.opens_browser) std::thread(open_browser, url).detach();
  };
  server.screen = [&](const HttpRequest& request) { return screen_request(request, token, port); };
  server.respond = [&](const HttpRequest& request) -> HttpResponse {
    if (request.path == "/") return {200, "text/html; charset=utf-8", std::string(get_preview_page())};
    const auto reply = catch_errors("the request", [&] {
      return session.handle_request(request.path.substr(request.path.rfind('/') + 1), request.body);
    });
    return reply ? HttpResponse{200, "application/octet-stream", *reply}
                 : HttpResponse{500, "text/plain", reply.error().what()};
  };
  reinterpret_cast<decltype(&exrink_serve_http)>(
      load_module_function("http", "exrink_serve_http", ErrorKind::output, "preview"))(&server);
  throw output_error("port {} of 127.0.0.1 cannot be served ({}). Give another `port`, or leave it out.", job.port,
                     describe_errno());
}

}  // namespace exrink
