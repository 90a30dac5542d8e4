
#include <deque>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "image/image_source.h"

namespace exrink {
namespace {

class OffsetSource final : public ImageSource {
 public:
  OffsetSource(SourcePointer source, int dx, int dy)
      : ImageSource(source->runtime(), source->input_file()), source_(std::move(source)), dx_(dx), dy_(dy) {
    info_ = source_->info();
    for (PartInfo& part : info_.parts) {
      part.data_window = part.data_window.translated(dx, dy);
      part.display_window = part.display_window.translated(dx, dy);
      check_window(get_union(part.data_window, part.display_window), info_.path);
    }
  }

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override {
    std::deque<ChannelRows> views;
    std::vector<ChannelTarget> source_targets;
    for (const ChannelTarget& target : targets)
      source_targets.push_back({target.channel, &views.emplace_back(target.rows->translated(-dx_, -dy_))});
    source_->read_block(part, block, source_targets);
  }

 private:
  SourcePointer source_;
  int dx_;
  int dy_;
};

}  // namespace

SourcePointer align_source(const Box& display, SourcePointer source) {
  const Box own = source->info().parts[0].display_window;
  if (own.x0 == display.x0 && own.y0 == display.y0) return source;
  return std::make_shared<OffsetSource>(std::move(source), display.x0 - own.x0, display.y0 - own.y0);
}

}  // namespace exrink
