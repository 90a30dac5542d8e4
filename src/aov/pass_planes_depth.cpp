// The part of `PassPlanes` that makes planes of depth.

#include <cstdint>
#include <optional>
#include <string>

#include "aov/depth_boundary.h"
#include "aov/depth_calibration.h"
#include "aov/pass_planes.h"
#include "base/text.h"

namespace exrink {

Plane<float> PassPlanes::request_distance(const Pass& pass, Form form) {
  Plane<float>& plane = planes_[{pass.channels[0], form}];
  if (plane) return plane;
  if (!pass.gray_channels.empty()) {
    const auto spell = [&](const ChannelRef& channel) {
      const std::string& name = channel.info().name;
      const std::string& part = channel.part_info().name;
      return quote_path_for_shell((pass.file_source.empty() ? "" : pass.file_source + ":") +
                                  (part.empty() || name.contains('.') ? name : part + "." + name));
    };
    add_gray_check(
        pass, mark_defect(pass.channels[0],
                          input_error("{}: red, green and blue of {} differ, so it is an image or a matte, not one "
                                      "value a pixel. If one of them is the pass, give {} {}, {} or {}.",
                                      quote(pass.channels[0].path()), quote(pass.name),
                                      pass.was_given ? pass.reason : format_message("`depth`"), spell(pass.channels[0]),
                                      spell(pass.gray_channels[0]), spell(pass.gray_channels[1]))));
  }
  const ChannelRows& stored = store_.request_channel(pass.channels[0], Reduction::depth);
  auto& output = pipeline_.create_plane<float>();
  auto& has_zero = pipeline_.create_band_buffer<uint8_t>();
  const auto run = [=, this, &stored, &output, &has_zero, decoder = DepthDecoder(pass, options_)](int band) {
    uint8_t& is_zero_found = has_zero.mutable_at(band) = 0;
    const RowRange rows = pipeline_.canvas().get_band_rows(band);
    for (int y = rows.begin; y < rows.end; ++y) {
      float* row = output.mutable_row(y);
      const bool is_inverse = form == Form::inverse_depth;
      if (decoder.decode_row(read_floats(stored, y), pipeline_.canvas().width, is_inverse ? nullptr : row,
                             is_inverse ? row : nullptr))
        is_zero_found = 1;
      output.pad_row(y);
    }
  };
  pipeline_.add_stage({kStageName, {&stored}, {{&output}, {&has_zero}}, run});
  if (form != Form::inverse_depth || options_.depth_is != DepthEncoding::distance) return plane = output;
  return plane = repair_depth_boundary(pipeline_, pass.channels[0], stored, output, has_zero);
}

const BandBuffer<kernel::DepthModel>& PassPlanes::request_depth_model(const Pass& depth,
                                                                      const std::optional<Pass>& normal,
                                                                      float pixel_aspect_ratio) {
  const auto*& models = depth_models_[{depth.channels[0], normal ? std::optional(normal->channels[0]) : std::nullopt}];
  if (models != nullptr) return *models;
  auto& output = pipeline_.create_band_buffer<kernel::DepthModel>();
  const bool is_unsigned = normal && request_normal_planes(*normal).is_unsigned;
  const auto scale = static_cast<float>(store_.get_scale(depth.channels[0]));
  const auto run = [=, &output, decoder = DepthDecoder(depth, options_),
                    model = kernel::DepthModel()](int band) mutable {
    if (band == 0) {
      DepthSampler sampler(depth, decoder, normal, is_unsigned, pixel_aspect_ratio);
      model =
          calibrate_depth(sampler, decoder.describe_storage(), depth.channels[0].part_info().display_window.width());
      model.perspective *= scale;
      model.orthographic *= scale;
    }
    output.mutable_at(band) = model;
  };
  // As a stage, it overlaps the decoding of the first bands.
  pipeline_.add_stage({"calibrate", {}, {{&output}}, run, StageOrder::serial});
  return *(models = &output);
}

}  // namespace exrink
