#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>

/// What the program and the module exrink-http exchange. No exception passes between them.
namespace exrink::modules {

struct HttpRequest {
  std::string method;
  std::string path;
  std::string token;                                ///< The query parameter.
  std::multimap<std::string, std::string> headers;  ///< By lower-case name.
  std::string body;
};

struct HttpResponse {
  int status = 200;
  std::string content_type;
  std::string body;
};

struct HttpServer {
  int port = 0;  ///< 0 chooses a free one.
  size_t max_body_bytes = 0;
  std::map<std::string, std::string> response_headers;
  std::function<void(int port)> on_listening;
  /// Called before the body is read. A response refuses the request.
  std::function<std::optional<HttpResponse>(const HttpRequest&)> screen;
  std::function<HttpResponse(const HttpRequest&)> respond;
};

}  // namespace exrink::modules

/// Serves on the IPv4 loopback address, on several threads. It returns only on a failure, with `errno` set.
extern "C" [[gnu::visibility("default")]] void exrink_serve_http(const exrink::modules::HttpServer* server);
