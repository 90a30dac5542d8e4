#include "aov/pass_planes.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/text.h"
#include "image/float_rows.h"

namespace exrink {

const float* PassPlanes::read_floats(const ChannelRows& rows, int y, size_t slot) const {
  auto& scratch = pipeline_.runtime().get_thread_local<std::deque<Scratch>, PassPlanes>();
  if (scratch.size() <= slot) scratch.resize(slot + 1);
  return view_floats(kernels(), rows, pipeline_.frame(), pipeline_.frame().y0 + y, scratch[slot]);
}

void PassPlanes::correct_encodings(const Correction& correction) {
  const std::scoped_lock lock(correction_mutex_);
  if (!correction_) correction_ = encodings_;
  correction(*correction_);
  pipeline_.request_stop();
}

PassPlanes::Correction PassPlanes::mark_defect(const ChannelRef& channel, const Error& error) {
  return [=](PassEncodings& encodings) { encodings.defects.emplace(channel, error); };
}

void PassPlanes::add_gray_check(const Pass& pass, const Correction& correction) {
  for (const ChannelRef& other : pass.gray_channels) {
    const float tolerance = other.part_info().is_lossy(other.info()) ? 0.05F : 0.0F;
    const ChannelRows& red = store_.request_channel(pass.channels[0], Reduction::center);
    const ChannelRows& rows = store_.request_channel(other, Reduction::center);
    const auto run = [=, this, &red, &rows](int band) {
      const auto is_equal = [&](float a, float b) { return !(std::abs(a - b) > tolerance * (std::abs(a) + 1)); };
      const RowRange range = pipeline_.canvas().get_band_rows(band);
      for (int y = range.begin; y < range.end; ++y) {
        const float* first = read_floats(red, y);
        if (!std::equal(first, first + pipeline_.canvas().width, read_floats(rows, y, 1), is_equal))
          return correct_encodings(correction);
      }
    };
    pipeline_.add_stage({kStageName, {&red, &rows}, {}, run});
  }
}

const PassPlanes::NormalPlanes& PassPlanes::request_normal_planes(const Pass& pass) {
  NormalPlanes& planes = normals_[pass.channels[0]];
  if (planes.axes[0]) return planes;
  std::optional<NormalEncoding> encoding = options_.normal_is;
  if (!encoding && encodings_.normals.contains(pass.channels[0])) encoding = encodings_.normals.at(pass.channels[0]);
  std::shared_ptr<NormalVotes> votes;
  if (!encoding) {
    votes = std::make_shared<NormalVotes>(pass);
    const bool is_likely_unsigned =
        pass.channels[0].part_info().integer_max > 0 || encodings_.likely_unsigned_normals.contains(pass.channels[0]);
    encoding = is_likely_unsigned ? NormalEncoding::unsigned_range : NormalEncoding::signed_range;
    final_checks_.emplace_back([=, this] {
      if (votes->get_encoding() != encoding)
        correct_encodings(
            [&](PassEncodings& encodings) { encodings.normals[pass.channels[0]] = votes->get_encoding(); });
    });
  }
  const bool is_unsigned = planes.is_unsigned = encoding == NormalEncoding::unsigned_range;
  std::array<const ChannelRows*, 3> stored{};
  std::array<PlaneBuffer<float>*, 3> outputs{};
  Stage stage{.name = kStageName};
  for (size_t axis = 0; axis < 3; ++axis) {
    stage.inputs.emplace_back(stored[axis] = &request_channel(pass.channels[axis]));
    stage.outputs.push_back({outputs[axis] = &pipeline_.create_plane<float>()});
    planes.axes[axis] = *outputs[axis];
  }
  stage.run = [=, this, width = pipeline_.canvas().width](int band) {
    const RowRange rows = pipeline_.canvas().get_band_rows(band);
    for (int y = rows.begin; y < rows.end; ++y) {
      const std::array row = {outputs[0]->mutable_row(y), outputs[1]->mutable_row(y), outputs[2]->mutable_row(y)};
      const std::array values = {read_floats(*stored[0], y, 0), read_floats(*stored[1], y, 1),
                                 read_floats(*stored[2], y, 2)};
      if (votes) votes->add_row(values, width);
      for (size_t axis = 0; axis < 3; ++axis)
        kernels().normalize_values(values[axis], row[axis], width, is_unsigned ? 2.0F : 1.0F,
                                   is_unsigned ? -1.0F : 0.0F);
      // Black is background, not a direction.
      for (int x = 0; is_unsigned && x < width; ++x) {
        if (row[0][x] == -1 && row[1][x] == -1 && row[2][x] == -1) row[0][x] = row[1][x] = row[2][x] = 0;
      }
      for (PlaneBuffer<float>* output : outputs) output->pad_row(y);
    }
    // A wrong presumption should not cost a whole run. By now, most signed passes have shown a negative value.
    if (!votes || is_unsigned || votes->is_final() || band != pipeline_.canvas().get_band_count() / 4) return;
    if (seems_unsigned(pass))
      correct_encodings([&](PassEncodings& encodings) { encodings.likely_unsigned_normals.insert(pass.channels[0]); });
  };
  pipeline_.add_stage(std::move(stage));
  return planes;
}

Plane<float> PassPlanes::request_values(const ChannelRef& channel) {
  Plane<float>& plane = planes_[{channel, Form::value}];
  if (!plane) plane = add_value_stage(request_channel(channel));
  return plane;
}

Plane<float> PassPlanes::add_value_stage(const ChannelRows& stored) {
  return pipeline_.add_row_stage<float>(kStageName, {&stored}, [this, &stored](int y, float* row) {
    kernels().normalize_values(read_floats(stored, y), row, pipeline_.canvas().width, 1, 0);
  });
}

RgbaRows PassPlanes::request_beauty(const Pass& pass) {
  RgbaRows& rgba = colors_[pass.channels];
  if (rgba[0] != nullptr) return rgba;
  for (size_t c = 0; c < pass.channels.size(); ++c) rgba[c] = &request_channel(pass.channels[c]);
  const PartInfo& part = pass.channels[0].part_info();
  if (rgba[3] == nullptr) {
    constexpr uint16_t kHalfOne = 0x3c00;
    rgba[3] = &opaque_alphas_.emplace_back(arena_, part.data_window, PixelType::half, 1);
    std::fill_n(opaque_alphas_.back().mutable_row<uint16_t>(part.data_window.y0), part.data_window.width(), kHalfOne);
  }
  if (part.srgb_encoded || part.straight_alpha) add_linearization(part, rgba);
  return rgba;
}

void PassPlanes::add_linearization(const PartInfo& part, RgbaRows& rgba) {
  std::vector<float> table(part.srgb_encoded ? static_cast<size_t>(part.integer_max) + 1 : 0);
  for (size_t i = 0; i < table.size(); ++i) table[i] = srgb_to_linear(static_cast<float>(i) / part.integer_max);
  for (size_t c = 0; c < 3; ++c) {
    auto& linear = pipeline_.create_buffer<ChannelRows>(part.data_window, PixelType::float32);
    const auto run = [this, &part, table, &linear, &stored = *rgba[c], &opacity = *rgba[3]](int band) {
      const Box& window = part.data_window;
      const RowRange rows = get_intersection(pipeline_.get_file_rows(band), get_row_range(window));
      for (int y = rows.begin; y < rows.end; ++y) {
        auto* row = linear.mutable_row<float>(y);
        for (int x = window.x0; x < window.x1; ++x) {
          const float alpha = opacity.get_value(x, y);
          const bool is_premultiplied = !part.straight_alpha && alpha > 0 && alpha < 1;
          float value = stored.get_value(x, y);
          if (part.srgb_encoded)
            value = is_premultiplied ? srgb_to_linear(value / alpha)
                                     : table[static_cast<size_t>(std::lround(value * part.integer_max))];
          row[x - window.x0] = part.straight_alpha || is_premultiplied ? value * alpha : value;
        }
      }
    };
    pipeline_.add_stage({kStageName, {rgba[c], rgba[3]}, {{.buffer = &linear, .origin = pipeline_.frame().y0}}, run});
    rgba[c] = &linear;
  }
}

std::optional<PassEncodings> PassPlanes::run_pipeline(const std::stop_token& stop) {
  store_.add_stages();
  if (pipeline_.run(stop)) {
    for (const auto& check : final_checks_) check();
  }
  return std::move(correction_);
}

}  // namespace exrink
