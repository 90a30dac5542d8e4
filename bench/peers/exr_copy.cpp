// The baseline: reads the passes that an edges job needs and writes the beauty back as ZIP, drawing nothing. Its time
// is a lower bound for any tool that uses OpenEXR's codecs. For frames of samples/courtyard.py.
//
//   exr_copy [OPTION]... IN.exr OUT.exr [IN.exr OUT.exr]...
//     --read PREFIX   also read the channels whose names start with PREFIX
//     --keep          read every channel, and write each beside the beauty
//     --empty-layer   also write one RGBA layer of zeros
//     --one-thread    use one thread instead of all

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfThreading.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr std::string_view kBeauty = "ViewLayer.Combined.";

struct Options {
  std::vector<std::string> prefixes = {std::string(kBeauty), "ViewLayer.Depth.", "ViewLayer.Normal."};
  bool keep = false;
  bool empty_layer = false;
  bool one_thread = false;
  std::vector<std::string> files;

  [[nodiscard]] bool should_read(std::string_view channel) const {
    return keep ||
           std::ranges::any_of(prefixes, [&](const std::string& prefix) { return channel.starts_with(prefix); });
  }
};

Options parse_options(const std::vector<std::string>& arguments) {
  Options options;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == "--read") {
      options.prefixes.push_back(arguments.at(++i));
    } else if (arguments[i] == "--keep") {
      options.keep = true;
    } else if (arguments[i] == "--empty-layer") {
      options.empty_layer = true;
    } else if (arguments[i] == "--one-thread") {
      options.one_thread = true;
    } else {
      options.files.push_back(arguments[i]);
    }
  }
  if (options.files.empty() || options.files.size() % 2 != 0) throw std::runtime_error("give pairs of IN and OUT");
  return options;
}

/// One buffer per channel, reused across frames.
using Planes = std::map<std::string, std::vector<char>>;

void copy_frame(const std::string& input_path, const std::string& output_path, const Options& options, Planes& planes) {
  Imf::MultiPartInputFile in(input_path.c_str());
  const int width = in.header(0).dataWindow().max.x + 1;
  const int height = in.header(0).dataWindow().max.y + 1;
  Imf::Header header(width, height);
  Imf::FrameBuffer result;
  auto allocate_slice = [&](const std::string& name, Imf::PixelType type) {
    const size_t sample_size = type == Imf::HALF ? 2 : 4;
    planes[name].resize(sample_size * width * height);
    return Imf::Slice(type, planes[name].data(), sample_size, sample_size * width);
  };
  auto add_output_channel = [&](const std::string& name, const Imf::Slice& slice) {
    header.channels().insert(name, Imf::Channel(slice.type));
    result.insert(name, slice);
  };

  for (int index = 0; index < in.parts(); ++index) {
    Imf::FrameBuffer source;
    const Imf::ChannelList& channels = in.header(index).channels();
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
      const std::string name = channel.name();
      if (!options.should_read(name)) continue;
      const Imf::Slice slice = allocate_slice(name, channel.channel().type);
      source.insert(name, slice);
      if (name.starts_with(kBeauty)) add_output_channel(name.substr(kBeauty.size()), slice);
      if (options.keep) add_output_channel(name, slice);
    }
    if (source.begin() == source.end()) continue;
    Imf::InputPart part(in, index);
    part.setFrameBuffer(source);
    part.readPixels(0, height - 1);
  }
  if (result.findSlice("R") == nullptr)
    throw std::runtime_error(input_path + " is not a frame of samples/courtyard.py");
  if (options.empty_layer) {
    for (const char* name : {"empty.R", "empty.G", "empty.B", "empty.A"})
      add_output_channel(name, allocate_slice("empty", Imf::HALF));
  }

  Imf::OutputFile out(output_path.c_str(), header);
  out.setFrameBuffer(result);
  out.writePixels(height);
}

}  // namespace

int main(int argc, char** argv) try {
  const Options options = parse_options({argv + 1, argv + argc});
  Imf::setGlobalThreadCount(options.one_thread ? 0 : static_cast<int>(std::thread::hardware_concurrency()));
  Planes planes;
  for (size_t i = 0; i < options.files.size(); i += 2) {
    copy_frame(options.files[i], options.files[i + 1], options, planes);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "exr_copy: " << error.what() << '\n';
  return 1;
}
