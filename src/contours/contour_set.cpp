#include "contours/contour_set.h"

#include <algorithm>

#include "contours/chain_attributes.h"
#include "contours/chain_fit.h"

namespace exrink {
namespace {

/// The rows beyond a band that tracing reads: enough for a stair run and the step after it.
constexpr int kTraceBorder = kMaxRunLinks + 4;
static_assert(kBandRows + 2 * kTraceBorder <= Port::kRowPeriod && kFitContext * kMaxLinkRows <= kTraceBorder);

/// Appends the points of `chain`. At an end of the contour, its overhang adds one more.
void append_points(const ChainBatch& batch, const Chain& chain, const ChainFitter& fitter,
                   const ChainAttributes& attributes, std::vector<ContourPoint>& points) {
  const auto append_point = [&](int index, float shift) {
    ContourPoint& point = points.emplace_back();
    attributes.fill_point(index - chain.context_first, point);
    point.tangent = fitter.get_tangent(index);
    point.at = fitter.get_position(index) + point.tangent * shift;
    point.is_corner = fitter.is_corner(index);
    point.at_junction = batch.links[index]->at_junction;
  };
  // The line keeps its own direction, and extends only as far as that brings it nearer.
  const auto append_overhang = [&](int index, float direction) {
    constexpr float kMaxOverhang = 2;
    const float overhang = dot(batch.links[index]->overhang, fitter.get_tangent(index)) * direction;
    if (overhang > 0) append_point(index, std::min(overhang, kMaxOverhang) * direction);
  };
  if (chain.joints[0] == 0) append_overhang(chain.first, -1);
  for (int i = chain.first; i < chain.end; ++i) append_point(i, 0);
  if (chain.joints[1] == 0) append_overhang(chain.end - 1, 1);
}

void trace_band(const Pipeline& pipeline, const EdgeMap& edges, const LinkMap& link_map, int band,
                ContourSet& contours) {
  const Runtime& runtime = pipeline.runtime();
  const RowRange rows = pipeline.canvas().get_band_rows(band);
  const LinkWindow links(edges, link_map, get_intersection(rows.expanded(kTraceBorder), pipeline.canvas().rows()));
  StairRuns runs(links, rows.expanded(kTraceBorder - kMaxLinkRows));
  auto& fitter = runtime.get_thread_local<ChainFitter>();
  auto& attributes = runtime.get_thread_local<ChainAttributes>();
  contours.clear();
  for_each_chain_batch(runtime, edges, links, rows, [&](const ChainBatch& batch) {
    fitter.fit_batch(runtime.kernels(), batch, runs);
    for (const Chain& chain : batch.chains) {
      attributes.load_chain(batch, chain);
      if (attributes.is_invisible()) continue;
      append_points(batch, chain, fitter, attributes, contours.points);
      contours.parts.push_back({contours.points.size(), chain.joints});
    }
  });
}

}  // namespace

Contours ContourCache::request_contours(const EdgeSource& source) {
  for (const auto& [other, contours] : entries_) {
    if (other.is_equivalent(source)) return contours;
  }
  const EdgeMap& edges = detect_edges(pipeline_, source);
  const LinkMap& links = link_edges(pipeline_, edges);
  auto& output = pipeline_.create_band_buffer<ContourSet>();
  const Border border{kTraceBorder, kTraceBorder};
  const auto run = [&pipeline = pipeline_, &edges, &links, &output](int band) {
    trace_band(pipeline, edges, links, band, output.mutable_at(band));
  };
  pipeline_.add_stage({"trace", {{&edges, border}, {&links, border}}, {{&output}}, run});
  return entries_.emplace_back(source, Contours{&output, &edges, &links}).second;
}

}  // namespace exrink
