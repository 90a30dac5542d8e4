#include "support/golden_jobs.h"

#include <algorithm>
#include <filesystem>
#include <random>
#include <utility>

#include "look/look_file.h"
#include "support/shapes.h"

namespace exrink::test {
namespace {

constexpr int kWidth = 150;
constexpr int kHeight = 310;  // Taller than the pipeline's ring buffers.

shapes::Scene make_scene() {
  return shapes::combine_scenes(
      {shapes::make_sphere(60, 70, 40, 1, 8), shapes::make_rectangle(85, 160, 260, 50, 88.5, 2, 12),
       shapes::make_rectangle(70, 240, 120, 30, 20, 3, 6), shapes::make_sphere(130, 295, 30, 4, 20)});
}

Part render_frame(const shapes::Scene& scene, shapes::Sampling sampling) {
  Part frame = shapes::render(kWidth, kHeight, scene, sampling);
  shapes::add_custom_passes(frame, shapes::make_rectangle(85, 160, 260, 50, 88.5, 2, 12));
  return frame;
}

/// Depth and IDs from one jittered sample per pixel, as a path tracer leaves them under defocus.
Part render_noisy_frame() {
  const shapes::Scene scene = make_scene();
  Part frame = render_frame(scene, shapes::Sampling::filtered);
  std::mt19937 random(1);
  const auto jitter = [&] { return static_cast<double>(random() % 1000) / 125 - 4; };
  for (int i = 0; i < kWidth * kHeight; ++i) {
    const int row = i / kWidth;
    const double x = i % kWidth + jitter();
    const shapes::Hit hit = scene(x, row + jitter());
    frame.channels["Z"].values[i] = static_cast<float>(hit.depth);
    frame.channels["id"].values[i] = static_cast<float>(hit.id);
  }
  return frame;
}

/// Depth filtered against a background of 0, unsigned normals, and no IDs.
Part render_filtered_depth_frame() {
  const Part source = render_frame(make_scene(), shapes::Sampling::filtered);
  Part frame = source;
  frame.channels.erase("id");
  frame.add("Z", [&](int x, int y) {
    const auto depth = [&](int column) { return std::min(source.at("Z", column, y), 100.0F); };
    const auto premultiplied = [&](int column) { return depth(column) < 100 ? depth(column) : 0; };
    return (premultiplied(x - 1) + 2 * premultiplied(x) + premultiplied(x + 1)) / 4;
  });
  for (const std::string axis : {"N.X", "N.Y", "N.Z"})
    frame.add(axis, [&](int x, int y) { return source.at("A", x, y) > 0 ? source.at(axis, x, y) / 2 + 0.5F : 0; });
  return frame;
}

/// A data window that is not aligned with the bands, in a codec with tall chunks.
Part crop_frame(const Part& source) {
  Part frame({7, 21, kWidth - 3, kHeight - 9}, {0, 0, kWidth, kHeight});
  for (const auto& [name, channel] : source.channels)
    frame.add(name, [&](int x, int y) { return source.at(name, x, y); }, name.size() == 1 ? Imf::HALF : Imf::FLOAT);
  frame.header.compression() = Imf::PIZ_COMPRESSION;
  return frame;
}

}  // namespace

void write_golden_inputs(const Sandbox& sandbox) {
  std::filesystem::copy_file(EXRINK_SOURCE_DIR "/samples/courtyard.exr", sandbox.path("courtyard.exr"));
  const Part filtered = render_frame(make_scene(), shapes::Sampling::filtered);
  write_exr(sandbox.path("filtered.exr"), {filtered});
  write_exr(sandbox.path("aliased.exr"), {render_frame(make_scene(), shapes::Sampling::aliased)});
  write_exr(sandbox.path("noisy.exr"), {render_noisy_frame()});
  write_exr(sandbox.path("filtered-depth.exr"), {render_filtered_depth_frame()});
  write_exr(sandbox.path("cropped.exr"), {crop_frame(filtered)});
}

std::vector<GoldenJob> get_golden_jobs() {
  std::vector<std::pair<std::string, std::string>> variants = {
      {"edges.exr", ""},
      {"edges-styled.exr", "edges width=3 color=surface falloff=5,20 width-map=none kinds=silhouette,crease"},
      {"edges-id.exr", "edges color=id width=40 opacity=0.5 blend=multiply"},
      {"edges-curves.exr", "edges dash=6,3 taper=9 wobble=1.5 min-length=5"},
      {"edges-hidden.exr", "edges show=hidden color=red"},
      {"outline.exr", "outline custom=none width=5"},
      {"outline-inside.exr", "outline show=visible side=inside merge=true width=3"},
      {"outline-curves.exr", "outline custom=none dash=9,4 width=4"},
      {"glow.exr", "glow custom=none radius=50 blend=add"},
      {"ghost.exr", "ghost custom=none show=visible pattern=hatch"},
      {"scharr.exr", "edges method=scharr width=3"},
      {"sum.exr", "outline method=sum custom=none width=20"},
      {"smoothstep.exr", "outline method=smoothstep"},
      {"spiral.exr", "glow method=spiral custom=none radius=24 steps=4"},
      {"mask.exr", "ghost method=mask"},
      {"scaled.exr", "--reference-height 200 edges dash=4,2 glow radius=7"},
      {"layers.exr", "--ink-layers --keep-passes --compression piz --type float edges outline"},
      {"lines.exr", "--lines-only --compression zips"},
      {"edges.png", ""},
      {"lines.png", "--lines-only --type uint16"},
      {"edges.jpg", ""},
      {"edges.tif", ""},
      {"edges.svg", "edges outline dash=5,2"}};
  for (const BuiltInLook& look : get_built_in_looks())
    variants.emplace_back("look-" + std::string(look.name) + ".exr", "--look " + std::string(look.name));

  std::vector<GoldenJob> jobs = {
      {"courtyard.exr", "courtyard.names.exr", "edges exclude=pillar* widths.monkey=4 outline select=monkey,ball"},
      {"courtyard.exr", "courtyard.matte-ghost.exr", "ghost show=visible select=pillar* palette.pillar0?=red"},
      {"filtered.exr", "filtered.width-map.exr", "edges width=6 width-map=G"},
      {"filtered.exr", "filtered.alpha-only.exr", "--normal none --id none"}};
  for (const std::string frame : {"courtyard", "filtered", "aliased", "noisy", "filtered-depth", "cropped"}) {
    for (const auto& [name, arguments] : variants) jobs.push_back({frame + ".exr", frame + "." + name, arguments});
  }
  return jobs;
}

}  // namespace exrink::test
