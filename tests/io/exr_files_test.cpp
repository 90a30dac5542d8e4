// EXR file layouts, for input and output.

#include <ImfPreviewImage.h>
#include <ImfStandardAttributes.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

const std::vector<std::string> kCodecNames = {"none",  "rle", "zips", "zip",  "piz",
                                              "pxr24", "b44", "b44a", "dwaa", "dwab"};
const Box kOverscan = kFrame.expanded(19);

std::vector<Part> make_part_per_pass() {
  return {make_part({{Pass::depth, "", "Z"}}, "depth", get_union(kNearBox, kFarBox)),
          make_part({{Pass::beauty, "", "R G B A"}}, "rgba", kOverscan),
          make_part({{Pass::normal, "N.", "X Y Z"}}, "N"),
          make_part({{Pass::uint_id, "", "id"}}, "id", kFrame.expanded(3))};
}

/// Checks that OpenEXRCore and oiiotool read `out.exr` without errors or warnings.
void check_external_readers(const Sandbox& sandbox) {
  CHECK(validate_exr(sandbox.path("out.exr")) == "");
  const CommandResult result = run_checked(sandbox, "oiiotool -a --stats out.exr");
  CHECK(result.err == "");
  for (const char* diagnostic : {"WARNING", "ERROR"}) CHECK(result.out.find(diagnostic) == std::string::npos);
}

TEST_CASE("every lossless layout of one frame gives the same pixels") {
  const Sandbox sandbox;
  const auto draw_parts = [&](const std::vector<Part>& parts) {
    write_exr(sandbox.path("in.exr"), parts);
    return draw_exr(sandbox, "in.exr" + kAllPassEffects + "edges");
  };
  const Part expected = draw_parts({make_default_part(kOverscan)});
  for (const Imf::Compression codec :
       {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIPS_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION}) {
    for (const Imf::LineOrder order : {Imf::INCREASING_Y, Imf::DECREASING_Y}) {
      for (const unsigned tile : {0U, 7U, 32U, 256U}) {
        for (std::vector<Part> parts : {{make_default_part(kOverscan)}, make_part_per_pass()}) {
          INFO("codec ", codec, ", order ", order, ", tile ", tile, ", parts ", parts.size());
          for (Part& part : parts) {
            part.header.compression() = codec;
            part.header.lineOrder() = order;
            if (tile > 0) part.header.setTileDescription({tile, tile + 3});
          }
          CHECK(find_first_mismatch(draw_parts(parts), expected) == "");
        }
      }
    }
  }
  for (const Part& part : make_part_per_pass()) write_exr(sandbox.path(part.header.name() + ".exr"), {part});
  CHECK(find_first_mismatch(
            draw_exr(sandbox, "rgba.exr --depth depth.exr --normal N.exr --id id.exr" + kAllPassEffects + "edges"),
            expected) == "");
}

TEST_CASE("lossy inputs give what OpenEXR decodes") {
  const Sandbox sandbox;
  for (const Imf::Compression codec : {Imf::PXR24_COMPRESSION, Imf::B44_COMPRESSION, Imf::B44A_COMPRESSION,
                                       Imf::DWAA_COMPRESSION, Imf::DWAB_COMPRESSION}) {
    for (const bool tiled : {false, true}) {
      INFO("codec ", codec, ", tiled ", tiled);
      Part input = make_default_part(kOverscan);
      input.header.compression() = codec;
      if (tiled) input.header.setTileDescription({32, 32});
      write_exr(sandbox.path("in.exr"), {input});
      Part decoded = read_exr(sandbox.path("in.exr")).at(0);
      decoded.header.compression() = Imf::ZIP_COMPRESSION;
      write_exr(sandbox.path("decoded.exr"), {decoded});
      const Part expected = draw_exr(sandbox, "decoded.exr" + kAllPassEffects);
      CHECK(find_first_mismatch(draw_exr(sandbox, "in.exr" + kAllPassEffects), expected) == "");
    }
  }
}

TEST_CASE("a pixel without ink keeps its bits, whatever they are") {
  const Sandbox sandbox;
  const std::array<float, 6> special_values = {-0.0F, NAN, INFINITY, -3.5F, 6e-8F, 1e-42F};
  for (const Imf::PixelType type : {Imf::HALF, Imf::FLOAT}) {
    Part input = make_default_part();
    for (const char* name : {"R", "G", "B", "A"}) {
      input.add(name, [&](int x, int y) { return special_values[(x + y + name[0]) % special_values.size()]; }, type);
    }
    write_exr(sandbox.path("in.exr"), {input});
    const std::string effects = kAllPassEffects + "glow radius=3 blend=add outline blend=multiply";
    const Part ink = draw_exr(sandbox, "in.exr --lines-only --type float" + effects);
    const Part image = draw_exr(sandbox, "in.exr" + effects);
    Part expected(kFrame, kFrame);
    for (const char* name : {"R", "G", "B", "A"}) {
      expected.add(name, [&](int x, int y) { return (ink.at("A", x, y) > 0 ? image : input).at(name, x, y); });
    }
    CHECK(count_inked_pixels(ink) < kFrame.area() * 3 / 4);
    CHECK(find_first_mismatch(image, expected) == "");
  }
}

void check_kept(const std::vector<Part>& output, const Part& input, const std::string& name) {
  Part expected(input.window(), kFrame);
  expected.channels[name] = input.channels.at(name);
  const bool kept = std::ranges::any_of(output, [&](const Part& part) {
    return find_first_mismatch(part, expected).empty() && part.window() == input.window() &&
           part.channels.at(name).type == expected.channels[name].type;
  });
  CHECK_MESSAGE(kept, name);
}

TEST_CASE("--keep-passes keeps every other channel bit for bit, under every compression") {
  const Sandbox sandbox;
  std::vector<Part> parts = make_part_per_pass();
  const auto noise = [](int x, int y) { return std::sin(static_cast<float>(x * 131 + y * y)); };
  parts[1].add("diffuse.R", noise, Imf::HALF).add("a channel with a name of over 31 bytes.Y", noise);
  parts[2].header.setTileDescription({16, 16});
  parts[3].add("hash", noise).header.lineOrder() = Imf::DECREASING_Y;
  parts.push_back(make_part({{Pass::distractor, "", "R G B"}}, "albedo"));
  parts.back().header.compression() = Imf::DWAA_COMPRESSION;
  const std::vector<Part> blender = {
      make_part({{Pass::beauty, "View.Combined.", "R G B A"}, {Pass::depth, "View.Depth.", "Z"}})};

  for (const std::vector<Part>& input : {parts, blender, {make_default_part(get_union(kNearBox, kFarBox))}}) {
    write_exr(sandbox.path("in.exr"), input);
    const std::vector<Part> stored = read_exr(sandbox.path("in.exr"));
    const Part composite = draw_exr(sandbox, "in.exr");
    for (const std::string& codec : kCodecNames) {
      INFO(codec, " with ", input.size(), " parts");
      const Part first = draw_exr(sandbox, "in.exr --keep-passes --compression " + codec);
      CHECK(find_first_mismatch(first, composite, codec.starts_with("b44") ? 0.2F : 0.1F) == "");
      const std::vector<Part> output = read_exr(sandbox.path("out.exr"));
      for (const Part& part : stored) {
        for (const auto& [name, channel] : part.channels) {
          const bool replaced = part.channels.contains("A") && composite.channels.contains(name);
          if (!replaced) check_kept(output, part, name);
        }
      }
      if (codec == "zip" || codec == "dwaa") check_external_readers(sandbox);
    }
  }
}

TEST_CASE("the ink layers over the beauty, in order, give the composite") {
  const Sandbox sandbox;
  const Part beauty = make_part_with_custom_passes();
  write_exr(sandbox.path("in.exr"), {beauty});
  const Part output = draw_exr(
      sandbox, "in.exr --ink-layers glow radius=5 edges name=pen opacity=0.7 ghost outline outline method=sum width=1");
  Part stacked(kFrame, kFrame);
  for (const std::string name : {"R", "G", "B", "A"}) {
    stacked.add(name, [&](int x, int y) {
      float value = beauty.at(name, x, y);
      for (const std::string layer : {"ink_glow.", "ink_pen.", "ink_ghost.", "ink_outline.", "ink_outline2."}) {
        value = output.at(layer + name, x, y) + (1 - output.at(layer + "A", x, y)) * value;
      }
      return value;
    });
  }
  CHECK(output.channels.size() == 24);
  CHECK(find_first_mismatch(output, stacked, 2e-3F) == "");
  check_external_readers(sandbox);
}

TEST_CASE("an inked file can be inked again with its layers kept") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  run_checked(sandbox, "$EXRINK draw in.exr -o once.exr --ink-layers --keep-passes edges color=1,0,0");
  const Part twice = draw_exr(sandbox, "once.exr --ink-layers --keep-passes edges color=0,1,0");
  CHECK(twice.at("ink_edges.G", kNearBox.x0, 10) > 0.9F);
  check_external_readers(sandbox);
}

TEST_CASE("--compression and --type set how the image is stored") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  const Part default_output = draw_exr(sandbox, "in.exr");
  CHECK(default_output.header.compression() == Imf::ZIP_COMPRESSION);
  CHECK(default_output.channels.size() == 4);
  for (size_t codec = 0; codec < kCodecNames.size(); ++codec) {
    INFO(kCodecNames[codec]);
    const Part output = draw_exr(sandbox, "in.exr --compression " + kCodecNames[codec]);
    CHECK(output.header.compression() == codec);
    CHECK(find_first_mismatch(output, default_output, codec <= Imf::PXR24_COMPRESSION ? 0 : 0.1F) == "");
    CHECK(validate_exr(sandbox.path("out.exr")) == "");
  }
  CHECK(find_first_mismatch(draw_exr(sandbox, "in.exr --compression zip:9"), default_output) == "");
  CHECK(find_first_mismatch(draw_exr(sandbox, "in.exr --compression dwaa:5"), default_output, 0.01F) == "");
  const Part floats = draw_exr(sandbox, "in.exr --type float");
  CHECK(floats.channels.at("G").type == Imf::FLOAT);
  CHECK(find_first_mismatch(floats, default_output, 1e-3F) == "");
  check_draw_fails(sandbox, "in.exr --compression zap", 2, {"zap", "zip"});
  check_draw_fails(sandbox, "in.exr --type double", 2, {"half", "float"});
}

TEST_CASE("metadata is copied, except for the stale preview") {
  const Sandbox sandbox;
  Part input = make_default_part();
  Imf::addOwner(input.header, "A studio");
  Imf::addFramesPerSecond(input.header, {24000, 1001});
  Imf::addTimeCode(input.header, {1, 2, 3, 4});
  Imf::addWorldToCamera(input.header, Imath::M44f(2));
  input.header.pixelAspectRatio() = 2;
  input.header.setPreviewImage(Imf::PreviewImage(4, 4));
  input.header.setTileDescription({16, 16});
  write_exr(sandbox.path("in.exr"), {input});
  for (const std::string flags : {"", " --keep-passes"}) {
    const Imf::Header header = draw_exr(sandbox, "in.exr" + flags).header;
    CHECK(Imf::owner(header) == "A studio");
    CHECK(Imf::framesPerSecond(header).d == 1001);
    CHECK(Imf::timeCode(header).frame() == 4);
    CHECK(Imf::worldToCamera(header)[1][2] == 2);
    CHECK(header.pixelAspectRatio() == 2);
    CHECK_FALSE(header.hasPreviewImage());
  }
}

TEST_CASE("the bytes depend on neither the clock nor the files' names") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  CHECK(sandbox
            .run_shell("for type in exr png jpg tif; do $EXRINK draw in.exr -o first.$type; done; sleep 1.1; cp in.exr "
                       "copy.exr\n"
                       "for type in exr png jpg tif; do\n"
                       "  $EXRINK draw copy.exr -o second.$type && cmp first.$type second.$type || exit 1\n"
                       "done")
            .exit_code == 0);
}

}  // namespace
}  // namespace exrink::test
