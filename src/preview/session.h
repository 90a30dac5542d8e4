#pragma once

#include <cstdint>
#include <string>
#include "preview/frame_views.h"
#include "preview/look_store.h"

namespace exrink {

/// Answers the requests of the page. Thread-safe.
class PreviewSession {
 public:
  /// Throws an Error if the job cannot be previewed.
  PreviewSession(const Context& context, const PreviewJob& job) : job_(job), store_(job), views_(context, job) {}

  /// Returns the reply to the JSON `body` of `action`: the length of a JSON object, the object, padded to a multiple of
  /// four bytes, and then any pixel runs. A failure is a message in that object.
  std::string handle_request(const std::string& action, const std::string& body);

 private:
  /// The latest request to draw of one page.
  struct Drawing {
    int64_t sequence = -1;
    std::stop_source stop;
  };

  [[nodiscard]] PageJson describe_job() const;
  /// Cancels the page's older request. The result is stopped already if a newer one has arrived.
  std::stop_token replace_drawing(const PageJson& request);
  void draw_view(const PageJson& request, const Look& look, PageJson& reply, std::string& runs);
  void run_action(const std::string& action, const PageJson& request, const Look& look, PageJson& reply);
  [[nodiscard]] size_t get_frame_index(const PageJson& request) const;
  [[nodiscard]] std::string format_command(const Look& look, const OcioView& view) const;

  const PreviewJob& job_;
  LookStore store_;
  std::mutex drawing_mutex_;  ///< Guards the next two.
  std::string drawing_page_;
  Drawing drawing_;
  std::mutex mutex_;  ///< Guards the rest.
  FrameViews views_;
  ScreenImage image_;
  ScreenImage sent_image_;
  int64_t sent_image_id_ = 0;
};

}  // namespace exrink
