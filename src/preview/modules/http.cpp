#include <httplib.h>
#include <sys/socket.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "preview/modules/interface.h"

namespace {

using exrink::modules::HttpRequest;
using exrink::modules::HttpResponse;

HttpRequest convert_request(const httplib::Request& request) {
  HttpRequest result{request.method, request.path, request.get_param_value("token"), {}, request.body};
  for (const auto& [name, value] : request.headers) {
    std::string lower = name;
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    result.headers.emplace(lower, value);
  }
  return result;
}

void store_response(HttpResponse from, httplib::Response& to) {
  to.status = from.status;
  to.set_header("Content-Type", from.content_type);
  to.body = std::move(from.body);
}

}  // namespace

void exrink_serve_http(const exrink::modules::HttpServer* server) {
  constexpr const char* kLoopback = "127.0.0.1";
  httplib::Server listener;
  // The library's default, SO_REUSEPORT, would let a second process share the port.
  listener.set_socket_options([](int socket) {
    const int enabled = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
  });
  listener.set_tcp_nodelay(true);
  listener.set_payload_max_length(server->max_body_bytes);
  // The unread body of a refused request must not be parsed as the next request.
  listener.set_keep_alive_max_count(1);
  listener.set_default_headers({server->response_headers.begin(), server->response_headers.end()});
  listener.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    auto refusal = server->screen(convert_request(request));
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    store_response(*std::move(refusal), response);
    return httplib::Server::HandlerResponse::Handled;
  });
  const auto respond = [&](const httplib::Request& request, httplib::Response& response) {
    store_response(server->respond(convert_request(request)), response);
  };
  listener.Get("/", respond);
  listener.Post("/api/[a-z]+", respond);
  const int port = server->port == 0                                ? listener.bind_to_any_port(kLoopback)
                   : listener.bind_to_port(kLoopback, server->port) ? server->port
                                                                    : -1;
  if (port < 0) return;
  server->on_listening(port);
  listener.listen_after_bind();
}
