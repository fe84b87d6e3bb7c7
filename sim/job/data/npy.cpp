#include "sim/job/data/npy.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstring>
#include <map>
#include <sstream>
#include <xtensor/xnpy.hpp>

#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"
#include "sim/input/text.hpp"

// xtensor writes the files. Its reader needs the element type in advance, and trusts the header.
namespace tensim::job {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr unsigned kMaxMebibytes = 128;
constexpr size_t kMaxElements = size_t{1} << 26;  // What all of a job's buffers may have.

template <typename Number>
double load(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return static_cast<double>(number);
}

double load_half(const char* bytes) {
  return ieee_half_value(static_cast<uint16_t>(load<uint16_t>(bytes)));
}

using Loader = double (*)(const char*);

Loader loader_for(const std::string& type) {
  static const std::map<std::string, Loader> loaders = {
      {"b1", load<uint8_t>},
      {"u1", load<uint8_t>},
      {"u2", load<uint16_t>},
      {"u4", load<uint32_t>},
      {"u8", load<uint64_t>},
      {"i1", load<int8_t>},
      {"i2", load<int16_t>},
      {"i4", load<int32_t>},
      {"i8", load<int64_t>},
      {"f2", load_half},
      {"f4", load<float>},
      {"f8", load<double>},
      {"f" + std::to_string(sizeof(long double)), load<long double>}};
  const auto found = loaders.find(type);
  return found == loaders.end() ? nullptr : found->second;
}

struct Header {
  std::string type;  // "<f4"
  bool fortran_order = false;
  Shape shape;
  size_t data_start = 0;
};

// A Python dictionary is YAML once its tuple has square brackets.
YAML::Node parse_dictionary(std::string text) {
  std::ranges::replace(text, '(', '[');
  std::ranges::replace(text, ')', ']');
  std::erase(text, 'L');  // Python 2 wrote lengths as 32L.
  return YAML::Load(text);
}

Header parse_header(const std::string& contents) {
  constexpr size_t kLengthStart = 8;
  std::istringstream start(contents.substr(0, kLengthStart));
  unsigned char major = 0;
  unsigned char minor = 0;
  xt::detail::read_magic(start, &major, &minor);
  const size_t text_start = kLengthStart + (major == 1 ? 2 : 4);
  if (contents.size() < text_start) throw std::runtime_error("no header");
  const auto length =
      static_cast<size_t>((major == 1 ? load<uint16_t> : load<uint32_t>)(&contents[kLengthStart]));
  constexpr size_t kLongestHeader = 10000;  // NumPy's own limit.
  if (length < 2 || length > kLongestHeader) throw std::runtime_error("bad header length");

  if (text_start + length > contents.size()) throw std::runtime_error("short header");

  const YAML::Node keys = parse_dictionary(contents.substr(text_start, length));
  Header header{keys["descr"].as<std::string>(), keys["fortran_order"].as<bool>(),
                keys["shape"].as<Shape>(), text_start + length};
  const bool is_legible = std::ranges::all_of(header.type, [](uint8_t c) { return isgraph(c); });
  if (!is_legible || header.type.find_first_of("<>|") != 0) throw std::runtime_error("bad type");
  return header;
}

size_t fortran_position(const Shape& shape, size_t element) {
  size_t position = 0;
  for (size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) {
    position = position * shape[axis] + element % shape[axis];
  }
  return position;
}

template <typename Number>
std::string dump(const Array& array) {
  const std::vector<Number> numbers(array.elements.begin(), array.elements.end());
  return xt::dump_npy(xt::adapt(numbers, array.shape));
}

}  // namespace

bool is_npy(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".npy";
}

Array read_npy(const std::filesystem::path& file) {
  const auto problem = [&file](const std::string& text) {
    return InputError(display_path(file) + " " + text);
  };
  const std::string contents = read_file(file, kMaxMebibytes);
  Header header;
  try {
    header = parse_header(contents);
  } catch (const std::exception&) {
    throw problem("is not a NumPy array of real, integer or Boolean values");
  }
  const Loader loader = loader_for(header.type.substr(1));
  if (loader == nullptr) {
    throw problem("has values of type " + header.type + ", which is not real, integer or Boolean");
  }

  const size_t count = element_count(header.shape);
  const size_t width = std::stoul(header.type.substr(2));
  if (count == 0) throw problem("is empty: its shape is " + bracketed(header.shape));
  if (count > kMaxElements) {
    throw problem(fmt::format("has shape {}, which is more than the limit of {} values",
                              bracketed(header.shape), kMaxElements));
  }
  if (const size_t present = contents.size() - header.data_start; present < count * width) {
    throw problem(fmt::format("is truncated: it has {} of {} data bytes", present, count * width));
  }

  Array array{header.shape, std::vector<double>(count)};
  for (size_t element = 0; element < count; ++element) {
    const size_t position = header.fortran_order ? fortran_position(array.shape, element) : element;
    std::array<char, sizeof(long double)> bytes{};
    contents.copy(bytes.data(), width, header.data_start + position * width);
    if (header.type[0] == '>') std::reverse(bytes.begin(), bytes.begin() + width);
    array.elements[element] = loader(bytes.data());
  }
  return array;
}

std::string npy_contents(const Array& array, const DataFormat& format) {
  if (!format.is_integer()) return dump<float>(array);
  if (format.kind == DataFormat::Kind::sign_magnitude) {
    return format.bits == 8 ? dump<int8_t>(array) : dump<int32_t>(array);
  }
  if (format.bits == 8) return dump<uint8_t>(array);
  return format.bits == 16 ? dump<uint16_t>(array) : dump<uint32_t>(array);
}

}  // namespace tensim::job
