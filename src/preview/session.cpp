#include "preview/session.h"

#include <array>
#include <bit>
#include <cstdint>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include "base/text.h"
#include "look/look_file.h"
#include "preview/pixel_runs.h"

namespace exrink {
namespace {

ViewRequest::Kind parse_view_kind(const std::string& name) {
  return static_cast<ViewRequest::Kind>(parse_choice(name, "result|before|ink|pass"));
}

std::string frame_reply(const PageJson& reply, const std::string& runs) {
  std::string text = reply.dump(-1, ' ', false, PageJson::error_handler_t::replace);
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const auto length = std::bit_cast<std::array<char, 4>>(static_cast<uint32_t>(text.size()));
  text.insert(0, length.data(), length.size());
  return std::move(text) + runs;
}

}  // namespace

PageJson PreviewSession::describe_job() const {
  PageJson looks = PageJson::array();
  for (const BuiltInLook& look : get_built_in_looks())
    looks.push_back({{"name", look.name},
                     {"summary", look.summary()},
                     {"look", describe_look(read_look(std::string(look.name)).look)}});
  PageJson views = PageJson::array();
  for (const OcioView& view : catch_errors("$OCIO", list_ocio_views).value_or(std::vector<OcioView>{}))
    views.push_back({view.display, view.view});
  PageJson frames = PageJson::array();
  for (const std::optional<int> frame : views_.frames()) frames.push_back(frame ? PageJson(*frame) : PageJson());
  return {{"input", make_printable(job_.input)},
          {"savePath", make_printable(job_.save_path)},
          {"frames", frames},
          {"look", describe_look(job_.look.look)},
          {"isLookEdited", job_.is_look_edited && !store_.has_saved()},
          {"looks", looks},
          {"definitions", describe_definitions()},
          {"ocioViews", views},
          {"ocioView", {job_.view.display, job_.view.view}},
          {"files", store_.describe_files()}};
}

std::stop_token PreviewSession::replace_drawing(const PageJson& request) {
  const auto page = request.value("page", std::string());
  Drawing drawing{request.value("sequence", int64_t{0}), {}};
  const std::stop_token token = drawing.stop.get_token();
  const std::scoped_lock lock(drawing_mutex_);
  if (page == drawing_page_) (drawing.sequence < drawing_.sequence ? drawing : drawing_).stop.request_stop();
  if (!token.stop_requested()) std::tie(drawing_page_, drawing_) = std::pair(page, drawing);
  return token;
}

size_t PreviewSession::get_frame_index(const PageJson& request) const {
  const auto index = request.value("frame", size_t{0});
  if (index >= views_.frames().size())
    throw argument_error("there is no frame with the index {}. Reload the page.", index);
  return index;
}

std::string PreviewSession::format_command(const Look& look, const OcioView& view) const {
  if (look.empty()) return "";  // Without an effect, `draw` would draw edges.
  std::string command = std::format("exrink draw {} -o {}{}", quote_path_for_shell(job_.input),
                                    views_.frames()[0] ? "'inked.####.png'" : "inked.png", job_.option_words);
  if (!view.display.empty()) command += " " + quote_for_shell("--ocio-display=" + view.display);
  if (!view.view.empty()) command += " " + quote_for_shell("--ocio-view=" + view.view);
  return command + format_effect_words(look);
}

void PreviewSession::draw_view(const PageJson& request, const Look& look, PageJson& reply, std::string& runs) {
  const auto view = request.value("ocioView", std::array<std::string, 2>{});
  const ViewRequest parsed{get_frame_index(request),
                           parse_view_kind(request.value("view", "result")),
                           look,
                           request.value("pass", ""),
                           {view[0], view[1]}};
  reply["command"] = format_command(look, parsed.view);
  const std::stop_token stop = replace_drawing(request);
  const std::scoped_lock lock(mutex_);
  throw_if_canceled(stop);
  // Passes that the look does not need may be ambiguous.
  if (const auto lists = catch_errors("the frame", [&] { return views_.list_passes(parsed.frame_index); }))
    reply.update({{"passes", (*lists)[0]}, {"layers", (*lists)[1]}});
  for (const Message& warning : views_.draw_view(parsed, stop, image_))
    reply["messages"].push_back(describe_message("warning", warning, look));
  const bool has_base = request.value("baseImage", int64_t{0}) == sent_image_id_;
  append_changed_runs(has_base ? sent_image_.pixels : std::span<const uint32_t>(), image_.pixels, runs);
  std::swap(image_, sent_image_);
  reply["image"] = {{"id", ++sent_image_id_},
                    {"width", sent_image_.window.width()},
                    {"height", sent_image_.window.height()},
                    {"pixelAspectRatio", sent_image_.pixel_aspect_ratio}};
}

void PreviewSession::run_action(const std::string& action, const PageJson& request, const Look& look, PageJson& reply) {
  if (action == "job") return reply.update(describe_job());
  if (action == "files") return reply.update({{"files", store_.describe_files()}});
  const std::scoped_lock lock(mutex_);
  if (action == "pick") {
    reply["labels"] = PageJson::array();
    for (const PickedLabel& label : views_.pick_labels(get_frame_index(request), request.at("x"), request.at("y")))
      reply["labels"].push_back({{"scope", label.scope}, {"name", label.name}, {"term", label.term}});
    return;
  }
  if (action != "save" && action != "export")
    throw argument_error("there is no action {}. Reload the page.", quote(action));
  if (look.empty()) throw argument_error("the look has no effect that is switched on. Add one, or unmute one.");
  views_.validate_look(look, get_frame_index(request));
  const std::string text = store_.format_file(request.at("look"), request.value("derivesFromSaved", false));
  if (action == "export") return reply.update({{"text", text}});
  const std::optional<std::string> revision = store_.save_look(text, request.value("revision", ""));
  reply[revision ? "revision" : "files"] = revision ? PageJson(*revision) : store_.describe_files();
}

std::string PreviewSession::handle_request(const std::string& action, const std::string& body) {
  static constexpr int kMaxDepth = 8;  // Copying JSON recurses.
  const auto limit_depth = [](int depth, PageJson::parse_event_t /*event*/, PageJson& /*value*/) {
    if (depth > kMaxDepth) throw argument_error("the request is nested more than {} deep. Reload the page.", kMaxDepth);
    return true;
  };
  PageJson reply = {{"messages", PageJson::array()}};
  std::string runs;
  Look look;
  try {
    const PageJson request = PageJson::parse(body, limit_depth);
    look = parse_page_look(request.value("look", PageJson::array()));
    action == "draw" ? draw_view(request, look, reply, runs) : run_action(action, request, look, reply);
  } catch (const PageJson::exception& error) {
    reply["messages"].push_back(
        describe_message("error", "the request is invalid: " + make_printable(error.what()), {}));
  } catch (const std::exception&) {
    const Error error = convert_current_exception(quote(job_.input));
    reply["isCanceled"] = error.kind() == ErrorKind::canceled;
    reply["messages"].push_back(describe_message("error", error.message(), look));
    for (const Message& warning : error.warnings())
      reply["messages"].push_back(describe_message("warning", warning, look));
  }
  return frame_reply(reply, runs);
}

}  // namespace exrink
