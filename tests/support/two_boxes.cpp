#include "support/two_boxes.h"

#include <ImfStringAttribute.h>

#include <array>
#include <bit>

#include "base/text.h"

namespace exrink::test::two_boxes {
namespace {

struct Face {
  std::array<float, 4> color;
  float depth;
  std::array<float, 3> normal;
  uint32_t id;
  uint32_t hash;
};

constexpr Face kBackground = {{0.125F, 0.25F, 0.5F, 1}, 1e10F, {0, 0, 0}, 0, 0};
constexpr Face kLeftFace = {{0.75F, 0.5F, 0.25F, 1}, 4, {-0.6F, 0, 0.8F}, 3, kNearHash};
constexpr Face kRightFace = {{0.5F, 0.375F, 0.125F, 1}, 4, {0.6F, 0, 0.8F}, 3, kNearHash};
constexpr Face kFarFace = {{0.25F, 0.75F, 0.375F, 1}, 8, {0, -0.28F, 0.96F}, 7, kFarHash};

const Face& get_far_face(int x, int y) { return kFarBox.contains(x, y) ? kFarFace : kBackground; }

const Face& get_face(int x, int y) {
  if (!kNearBox.contains(x, y)) return get_far_face(x, y);
  return 2 * x < kNearBox.x0 + kNearBox.x1 ? kLeftFace : kRightFace;
}

std::vector<Layer> get_default_layers() {
  return {{Pass::beauty, "", "R G B A"}, {Pass::depth, "", "Z"}, {Pass::normal, "N.", "X Y Z"}, {Pass::id, "", "id"}};
}

}  // namespace

std::vector<std::string> Layer::channels() const {
  std::vector<std::string> names = split(components, ' ');
  for (std::string& name : names) name.insert(0, prefix);
  return names;
}

float get_pass_value(Pass pass, size_t component, int x, int y) {
  const Face& face = get_face(x, y);
  switch (pass) {
    case Pass::beauty:
      return face.color.at(component);
    case Pass::depth:
      return face.depth;
    case Pass::normal:
      return face.normal.at(component);
    case Pass::id:
      return static_cast<float>(face.id);
    case Pass::uint_id:
      return std::bit_cast<float>(face.id);
    case Pass::ranks:
      return std::array{std::bit_cast<float>(face.hash), face.hash == 0 ? 0.0F : 1.0F, 0.0F, 0.0F}.at(component);
    case Pass::custom_depth:
      return get_far_face(x, y).depth;
    case Pass::custom_id:
      return static_cast<float>(get_far_face(x, y).id);
    case Pass::distractor:
      break;
  }
  return static_cast<float>(1 + ((x + y) / 5 + component) % 3);
}

Part make_part(const std::vector<Layer>& layers, const std::string& name, const Box& window) {
  Part result(window, kFrame);
  if (!name.empty()) result.header.setName(name);
  for (const Layer& layer : layers) {
    const std::vector<std::string> channels = layer.channels();
    for (size_t i = 0; i < channels.size(); ++i) {
      result.add(
          channels[i], [&](int x, int y) { return get_pass_value(layer.pass, i, x, y); },
          layer.pass == Pass::uint_id ? Imf::UINT : (layer.pass == Pass::beauty ? Imf::HALF : Imf::FLOAT));
    }
  }
  return result;
}

Part make_default_part(const Box& window) { return make_part(get_default_layers(), "", window); }

Part make_part_with_custom_passes() {
  std::vector<Layer> layers = get_default_layers();
  layers.push_back({Pass::custom_depth, "Custom.Depth.", "Z"});
  layers.push_back({Pass::custom_id, "Custom.IndexOB.", "X"});
  return make_part(layers);
}

void declare_cryptomatte(Part& part, const std::string& key, const std::string& name, const std::string& manifest) {
  const auto set = [&](const std::string& field, const std::string& text) {
    part.header.insert("cryptomatte/" + key + "/" + field, Imf::StringAttribute(text));
  };
  set("name", name);
  set("hash", "MurmurHash3_32");
  set("conversion", "uint32_to_float32");
  if (!manifest.empty()) set("manifest", manifest);
}

Part make_matte(bool is_near) {
  return Part(kFrame, kFrame).add("A", [&](int x, int y) {
    return get_face(x, y).hash == (is_near ? kNearHash : kFarHash) ? 1.0F : 0.0F;
  });
}

}  // namespace exrink::test::two_boxes
