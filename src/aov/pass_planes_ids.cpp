// The part of `PassPlanes` that makes planes of IDs.

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <span>

#include "aov/matte_layers.h"
#include "aov/pass_planes.h"
#include "base/text.h"
#include "image/float_rows.h"

namespace exrink {
namespace {

Error make_filtered_id_error(const Pass& pass) {
  return input_error(
      "{}: the ID pass {} was filtered or lossily compressed: blends along its edges belong to no object. "
      "Render it unfiltered, or use a Cryptomatte.",
      quote(pass.channels[0].path()), quote(pass.name));
}

/// Whether the codec rings around edges. PXR24 only rounds, so equal values stay equal.
bool has_ringing(const ChannelRef& channel) {
  return channel.part_info().is_lossy(channel.info()) && channel.part_info().codec != Codec::pxr24;
}

bool has_many_blends(const std::set<uint32_t>& blends) { return blends.size() >= BlendCounter::kConclusiveCount; }

}  // namespace

BlendCounter& PassPlanes::add_blend_check(const ChannelRef& channel, const Error& error, double min_fraction,
                                          const std::function<bool(const std::set<uint32_t>&)>& is_conclusive) {
  BlendCounter& counter = blend_counters_.emplace_back(min_fraction);
  final_checks_.emplace_back([=, this, &counter] {
    const std::set<uint32_t> blends = counter.get_significant_blends();
    if (!blends.empty() && is_conclusive(blends)) correct_encodings(mark_defect(channel, error));
  });
  return counter;
}

Plane<uint32_t> PassPlanes::add_color_ids(const Pass& pass) {
  const auto request_center = [&](const ChannelRef& channel) {
    return &store_.request_channel(channel, Reduction::center);
  };
  const std::array stored = {request_center(pass.channels[0]), request_center(pass.gray_channels[0]),
                             request_center(pass.gray_channels[1])};
  BlendCounter& counter = add_blend_check(pass.channels[0], make_filtered_id_error(pass), 0, has_many_blends);
  const bool is_lossy = has_ringing(pass.channels[0]);
  return pipeline_.add_row_stage<uint32_t>(
      kStageName, {stored.begin(), stored.end()}, [=, this, &counter](int y, uint32_t* row) {
        const int width = pipeline_.canvas().width;
        const std::array rgb = {read_floats(*stored[0], y, 0), read_floats(*stored[1], y, 1),
                                read_floats(*stored[2], y, 2)};
        decode_color_ids(rgb, width, row);
        counter.add_row(kernels(), std::span(row, width), [&](int x) { return is_lossy || is_color_blend(rgb, x); });
      });
}

Plane<uint32_t> PassPlanes::add_scalar_ids(const Pass& pass) {
  const ChannelRef& channel = pass.channels[0];
  add_gray_check(pass, [channel](PassEncodings& encodings) {
    encodings.ids.insert_or_assign(channel, IdEncoding::color);
    encodings.defects.erase(channel);  // Found by reading red alone.
  });
  const ChannelRows& stored = *store_.request_ranks({&channel, 1})[0];
  if (stored.type() == PixelType::uint) {
    return pipeline_.add_row_stage<uint32_t>(
        kStageName, {&stored},
        [&stored, frame = pipeline_.frame()](int y, uint32_t* row) { read_bits(stored, frame, frame.y0 + y, row); });
  }
  const float integer_max = channel.part_info().integer_max;
  const bool is_divided = encodings_.get_id_encoding(pass) == IdEncoding::divided_by_255;
  const float scale = integer_max > 0 ? integer_max : options_.id_scale.value_or(is_divided ? 255 : 1);
  const bool may_be_divided = pass.is_stencil() && scale == 1 && !options_.id_scale;
  const Error error = make_filtered_id_error(pass);
  const Correction correction = [=](PassEncodings& encodings) {
    if (encodings.get_id_encoding(pass) == IdEncoding::color) return;
    may_be_divided ? static_cast<void>(encodings.ids[channel] = IdEncoding::divided_by_255)
                   : mark_defect(channel, error)(encodings);
  };
  BlendCounter& counter = add_blend_check(channel, error, 0.5, has_many_blends);
  const bool is_lossy = has_ringing(channel);
  return pipeline_.add_row_stage<uint32_t>(kStageName, {&stored}, [=, this, &stored, &counter](int y, uint32_t* row) {
    const std::span values(read_floats(stored, y), pipeline_.canvas().width);
    const IdRowKind kind = decode_ids(kernels(), values, scale, row);
    if (kind == IdRowKind::filtered || (kind == IdRowKind::divided_by_255 && may_be_divided))
      return correct_encodings(correction);
    const std::span bits(reinterpret_cast<const uint32_t*>(values.data()), values.size());
    counter.add_row(kernels(), bits, [&](int x) {
      // An integer file has rounded its blends.
      return is_lossy || (is_interpolated(values, x) && (integer_max > 0 || is_float_blend(bits, x, scale)));
    });
  });
}

Plane<uint32_t> PassPlanes::request_ids(const Pass& pass) {
  Plane<uint32_t>& plane = id_planes_[{pass.channels[0], pass.gray_channels.size()}];
  const bool is_color = !pass.gray_channels.empty() && encodings_.get_id_encoding(pass) == IdEncoding::color;
  if (!plane) plane = is_color ? add_color_ids(pass) : add_scalar_ids(pass);
  return plane;
}

Plane<float> PassPlanes::request_id_coverage(const Pass& pass) {
  const ChannelRef& channel = pass.channels[0];
  if (store_.get_scale(channel) == 1 || encodings_.get_id_encoding(pass) == IdEncoding::color) return {};
  Plane<float>& plane = planes_[{channel, Form::id_coverage}];
  if (!plane) plane = add_value_stage(*store_.request_ranks({&channel, 1})[1]);
  return plane;
}

void PassPlanes::verify_empty_ids(const Pass& pass) {
  const Plane<uint32_t> ids = request_ids(pass);
  const auto run = [this, ids, channel = pass.channels[0], canvas = pipeline_.canvas()](int band) {
    for (int y = canvas.get_band_rows(band).begin; y < canvas.get_band_rows(band).end; ++y) {
      if (*ids.row(y) != 0 || kernels().find_run_end(ids.row(y), 0, canvas.width) < canvas.width)
        return correct_encodings([&](PassEncodings& encodings) { encodings.nonempty_ids.insert(channel); });
    }
  };
  pipeline_.add_stage({kStageName, {ids}, {}, run});
}

BlendCounter& PassPlanes::add_matte_blend_check(const Cryptomatte& cryptomatte) {
  const Error error = input_error(
      "{}: the IDs of the Cryptomatte {} were destroyed by resizing, filtering or a lossy codec. "
      "Use the original render.",
      quote(cryptomatte.ranks[0].path()), quote(cryptomatte.name));
  return add_blend_check(cryptomatte.ranks[0], error, 0, [&cryptomatte](std::set<uint32_t> blends) {
    if (cryptomatte.manifest().empty()) return has_many_blends(blends);
    for (const auto& [name, id] : cryptomatte.manifest()) blends.erase(id);
    return !blends.empty();
  });
}

Matte PassPlanes::request_matte(const Cryptomatte& cryptomatte) {
  Matte& matte = mattes_[{cryptomatte.ranks[0], false}];
  if (matte) return matte;
  matte.background_id = cryptomatte.background_id;
  matte.ranks = store_.request_ranks(cryptomatte.ranks);
  const std::array<LabelPlanes, 2> top = {LabelPlanes(pipeline_), LabelPlanes(pipeline_)};
  matte.top = {{top[0].id, top[1].id}, {top[0].coverage, top[1].coverage}};
  matte.dominant = top[0].id;
  matte.dominant_coverage = top[0].coverage;
  const auto run = [this, matte, top, &counter = add_matte_blend_check(cryptomatte)](int band) {
    const size_t count = matte.ranks.size();
    const int width = pipeline_.canvas().width;
    auto* rows = pipeline_.runtime().get_scratch<const float*, struct StoredRanks>(count);
    const RowRange range = pipeline_.canvas().get_band_rows(band);
    for (int y = range.begin; y < range.end; ++y) {
      for (size_t rank = 0; rank < count; ++rank) rows[rank] = read_floats(*matte.ranks[rank], y, rank);
      kernels().rank_ids({rows,
                          static_cast<int>(count / 2),
                          width,
                          matte.background_id,
                          {{top[0].id.mutable_row(y), top[1].id.mutable_row(y)},
                           {top[0].coverage.mutable_row(y), top[1].coverage.mutable_row(y)}}});
      for (const LabelPlanes& planes : top) planes.pad_row(y);
      const std::span bits(reinterpret_cast<const uint32_t*>(rows[0]), width);
      counter.add_row(kernels(), bits, [&](int x) { return is_float_blend(bits, x, 1); });
    }
  };
  pipeline_.add_stage({kStageName,
                       {matte.ranks.begin(), matte.ranks.end()},
                       {{&top[0].id}, {&top[0].coverage}, {&top[1].id}, {&top[1].coverage}},
                       run});
  return matte;
}

Matte PassPlanes::request_subpixel_matte(const Cryptomatte& cryptomatte) {
  Matte& matte = mattes_[{cryptomatte.ranks[0], true}];
  if (!matte) matte = resolve_labels(pipeline_, request_matte(cryptomatte));
  return matte;
}

Plane<float> PassPlanes::request_unsampled_surfaces(const Geometry& geometry) {
  Plane<float>& plane = unsampled_surfaces_[{geometry.inverse_depth.buffer(), geometry.normal[0].buffer()}];
  if (!plane) plane = mark_unsampled_surfaces(pipeline_, geometry);
  return plane;
}

}  // namespace exrink
