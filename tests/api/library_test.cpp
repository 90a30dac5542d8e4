#include <ImfStringAttribute.h>
#include <doctest/doctest.h>
#include <half.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <format>
#include <list>
#include <set>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "exrink/compare.h"
#include "exrink/inspect.h"
#include "exrink/render.h"
#include "look/look_file.h"
#include "support/draw_checks.h"
#include "support/shapes.h"

namespace exrink::test {
namespace {

/// Interleaves the channels of a part that `channel_list` names, as a caller's buffers would hold them.
class BufferFrame {
 public:
  explicit BufferFrame(Part part) : part_(std::move(part)) {}

  BufferFrame& add_layer(const std::string& name, const std::string& channel_list) {
    const std::vector<std::string> channels = split(channel_list, ' ');
    const Box window = part_.window();
    std::vector<float>& pixels = storage_.emplace_back();
    for (int64_t i = 0; i < window.area(); ++i) {
      for (const std::string& channel : channels) pixels.push_back(part_.channels.at(channel).values[i]);
    }
    view.layers[name] = {pixels.data(), window.width(), window.height(), static_cast<int>(channels.size())};
    return *this;
  }

  FrameView view;

 private:
  Part part_;
  std::list<std::vector<float>> storage_;
};

Part render_scene() {
  Part part = shapes::render(70, 90,
                             shapes::combine_scenes({shapes::make_sphere(30, 40, 22, 1, 8),
                                                     shapes::make_rectangle(45, 55, 60, 25, 70, 2, 12)}));
  shapes::add_custom_passes(part, shapes::make_rectangle(45, 55, 60, 25, 70, 2, 12));
  return part;
}

struct LibraryFixture {
  LibraryFixture() {
    frame.add_layer("beauty", "R G B A")
        .add_layer("depth", "Z")
        .add_layer("normal", "N.X N.Y N.Z")
        .add_layer("id", "id");
    frame.add_layer("custom_depth", "Custom.Z").add_layer("custom_id", "Custom.id");
  }

  [[nodiscard]] Result<Part> draw(const FrameView& input, const Look& look = {}, const RenderOptions& options = {},
                                  const std::stop_token& stop = {}) const {
    const ImageView& first = input.layers.begin()->second;
    const size_t area = static_cast<size_t>(first.width) * first.height;
    std::vector<float> planar(4 * area);
    const MutableImageView output{
        planar.data(),       first.width,
        first.height,        4,
        SampleType::float32, Strides{ptrdiff_t{4} * first.width, 4, static_cast<ptrdiff_t>(4 * area)}};
    return Renderer::create(context, look, options)
        .and_then([&](const Renderer& renderer) { return renderer.draw_image(input, output, stop); })
        .transform([&](const RenderReport&) {
          Part image(first.width, first.height);
          for (size_t c = 0; c < 4; ++c)
            image.add(std::string(1, "RGBA"[c]),
                      [&](int x, int y) { return planar[c * area + static_cast<size_t>(y) * first.width + x]; });
          return image;
        });
  }

  Context context = *Context::create({.pipeline_mode = PipelineMode::checked});
  Part scene = render_scene();
  BufferFrame frame{scene};
  Sandbox sandbox;
};

template <class T>
void check_error(const Result<T>& result, ErrorKind kind, const std::string& text) {
  REQUIRE_FALSE_MESSAGE(result.has_value(), text);
  CHECK_MESSAGE(result.error().kind() == kind, result.error().what());
  CHECK_MESSAGE(std::string(result.error().what()).contains(text), result.error().what());
}

TEST_CASE_FIXTURE(LibraryFixture, "buffers and the command line give equal pixels for every built-in look") {
  write_exr(sandbox.path("in.exr"), {scene});
  for (const BuiltInLook& look : get_built_in_looks()) {
    const std::string name(look.name);
    INFO(name);
    const Part from_file = draw_exr(sandbox, "in.exr --look " + name);
    CHECK(find_first_mismatch(get_or_throw(draw(frame.view, *load_look(name))), from_file) == "");
    CHECK(find_first_mismatch(scene, from_file) != "");
  }
}

TEST_CASE_FIXTURE(LibraryFixture, "Cryptomatte layers and attributes in memory select by name as in a file") {
  const std::string path = EXRINK_SOURCE_DIR "/samples/courtyard.exr";
  const Part file = read_exr(path).at(0);
  BufferFrame buffers(file);
  buffers.add_layer("depth", "ViewLayer.Depth.Z");
  for (const std::string layer : {"CryptoObject00", "CryptoObject01"})
    buffers.add_layer("ViewLayer." + layer,
                      std::format("ViewLayer.{0}.r ViewLayer.{0}.g ViewLayer.{0}.b ViewLayer.{0}.a", layer));
  for (auto attribute = file.header.begin(); attribute != file.header.end(); ++attribute) {
    if (const auto* text = file.header.findTypedAttribute<Imf::StringAttribute>(attribute.name()))
      buffers.view.attributes[attribute.name()] = text->value();
  }
  const Part expected =
      draw_exr(sandbox, quote_for_shell(path) + " --lines-only --type float outline 'select=pillar*'");
  CHECK(count_inked_pixels(expected) > 1000);
  CHECK(find_first_mismatch(
            get_or_throw(draw(buffers.view, {{"outline", {{"select", "pillar*"}}}}, {.lines_only = true})), expected) ==
        "");
}

TEST_CASE_FIXTURE(LibraryFixture, "negative strides, unaligned data and other sample types give the same pixels") {
  const Part expected = get_or_throw(draw(frame.view));
  // Bottom-up rows of 8-bit IDs, and column-major depth at odd addresses.
  constexpr ptrdiff_t kWidth = 70;
  std::vector<uint8_t> ids(kWidth * 90);
  std::vector<std::byte> depths(1 + kWidth * 90 * 7);
  for (int y = 0; y < 90; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      ids[(89 - y) * kWidth + x] = static_cast<uint8_t>(scene.at("id", x, y));
      const float depth = scene.at("Z", x, y);
      std::memcpy(&depths[1 + (x * 90 + y) * 7], &depth, sizeof depth);
    }
  }
  frame.view.layers["id"] = {&ids[89 * kWidth], kWidth, 90, 1, SampleType::uint8, Strides{-kWidth, 1}};
  frame.view.layers["depth"] = {&depths[1], kWidth, 90, 1, SampleType::float32, Strides{7, ptrdiff_t{90} * 7}};
  CHECK(find_first_mismatch(get_or_throw(draw(frame.view)), expected) == "");

  std::vector<half> rgb(kWidth * 90 * 3);
  REQUIRE(Renderer::create(context)->draw_image(frame.view, {rgb.data(), kWidth, 90, 3, SampleType::float16}));
  for (size_t i = 0; i < rgb.size(); ++i)
    CHECK(std::abs(rgb[i] - expected.channels.at(std::string(1, "RGB"[i % 3])).values[i / 3]) < 1e-3);
}

TEST_CASE_FIXTURE(LibraryFixture, "errors are typed, and name library parameters") {
  constexpr ErrorKind kInvalid = ErrorKind::invalid_argument;
  check_error(draw(frame.view, {{"edges", {{"width", "900"}}}}), kInvalid, "width=900");
  check_error(draw(frame.view, {{"egdes"}}), kInvalid, "'edges'");
  check_error(draw(frame.view, {}, {.passes = {.sources = {{"dept", "Z"}}}}), kInvalid, "'dept' is not a pass role");
  check_error(draw(frame.view, {}, {.reference_height = 0}), kInvalid, "`reference_height` 0");
  check_error(Context::create({.simd = "mmx"}), kInvalid, "`simd` 'mmx'");
  check_error(draw({{{"beauty", frame.view.layers["beauty"]}}}), ErrorKind::input, "`depth`, `normal` or `id`");

  const Renderer renderer = *Renderer::create(context);
  std::vector<float> pixels(size_t{70} * 90 * 4);
  check_error(renderer.draw_image(frame.view, {nullptr, 70, 90, 4}), kInvalid, "output: data is null");
  check_error(renderer.draw_image(frame.view, {pixels.data(), 70, 89, 4}), kInvalid, "70x89");
  check_error(renderer.draw_image(frame.view, {pixels.data(), 70, 90, 4, SampleType::float32, Strides{280, 4, 1}}),
              kInvalid, "overlap");
  check_error(renderer.draw_file(sandbox.path("absent.exr"), sandbox.path("out.exr")), ErrorKind::input, "absent.exr");
  check_error(renderer.draw_file(EXRINK_SOURCE_DIR "/samples/courtyard.exr", "/proc/out.exr"), ErrorKind::output,
              "out.exr");
  frame.view.layers["depth"].height = 10;
  check_error(draw(frame.view), kInvalid, "'depth' is 70x10");
}

TEST_CASE_FIXTURE(LibraryFixture, "an internal failure is not reported as a damaged input") {
  write_exr(sandbox.path("in.exr"), {scene});
  const FileOptions options{
      .resolve_path = [](const std::string&) -> std::string { throw std::logic_error("a defect"); }};
  const Renderer renderer = *Renderer::create(context, {}, {.passes = {.sources = {{"depth", "other.exr"}}}});
  check_error(renderer.draw_file(sandbox.path("in.exr"), sandbox.path("out.exr"), options), ErrorKind::internal,
              "defect in exrink");
}

TEST_CASE_FIXTURE(LibraryFixture, "draw_file never overwrites its input") {
  write_exr(sandbox.path("in.exr"), {scene});
  check_error(Renderer::create(context)->draw_file(sandbox.path("in.exr"), sandbox.path("./in.exr")),
              ErrorKind::invalid_argument, "is the input");
}

TEST_CASE_FIXTURE(LibraryFixture, "a canceled call leaves no file, and the context stays usable") {
  write_exr(sandbox.path("in.exr"), {scene});
  const std::stop_source source;
  source.request_stop();
  check_error(
      Renderer::create(context)->draw_file(sandbox.path("in.exr"), sandbox.path("out.exr"), {}, source.get_token()),
      ErrorKind::canceled, "canceled");
  check_error(compare_images(context, frame.view, frame.view, {}, source.get_token()), ErrorKind::canceled, "canceled");
  CHECK(sandbox.run_shell("ls -A").out == "in.exr\n");
  CHECK(draw(frame.view).has_value());
}

TEST_CASE_FIXTURE(LibraryFixture, "a warning is returned with the report, or with the error under strict") {
  const auto result = draw(frame.view, {{"outline", {{"select", "77"}}}}, {.strict = true});
  check_error(result, ErrorKind::input, "1 warning is an error under `strict`");
  CHECK(result.error().warnings().at(0).format_text().contains("inked nothing"));
}

TEST_CASE_FIXTURE(LibraryFixture, "every pass role is found in a layer of its name") {
  const FrameDescription description = get_or_throw(inspect_image(context, frame.view, {.read_pixels = true}));
  for (const PassDescription& pass : description.passes) {
    CHECK_MESSAGE(pass.channels.empty() != frame.view.layers.contains(pass.role), pass.role);
    if (pass.role == "id") CHECK(pass.ids == std::set<uint32_t>{0, 1, 2});
    if (pass.role == "custom_depth") CHECK(pass.depth_range == std::array{12.0F, 12.0F});
  }
}

TEST_CASE_FIXTURE(LibraryFixture, "compare_images locates a changed sample") {
  CHECK(compare_images(context, frame.view, frame.view)->is_match());
  std::vector<float> depths = scene.channels.at("Z").values;
  depths[40 * 70 + 30] += 0.5F;
  FrameView changed = frame.view;
  changed.layers["depth"].data = depths.data();
  const ComparisonResult result = get_or_throw(compare_images(context, frame.view, changed));
  CHECK_FALSE(result.is_match());
  CHECK(result.differences->box == Box{30, 40, 31, 41});
  CHECK(result.differences->overall.largest_error == doctest::Approx(0.5));
  CHECK(compare_images(context, frame.view, changed, {.tolerance = 0.2F})->is_match());
}

}  // namespace

}  // namespace exrink::test
