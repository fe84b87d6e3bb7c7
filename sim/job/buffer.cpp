#include "sim/job/buffer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/files.hpp"
#include "sim/job/data/npy.hpp"

namespace tensim::job {
namespace {

constexpr unsigned kMaxRawMebibytes = 128;
constexpr size_t kMaxValuesInJob = size_t{1} << 26;  // Each is a double while it is converted.

// A buffer's `input` or `expect`: either an array or raw bytes.
struct DataFile {
  Origin origin;
  std::string name;
  std::optional<Array> array = {};
  std::string raw = {};
};

std::optional<DataFile> read_data(const std::optional<NamedFile>& file) {
  if (!file) return std::nullopt;
  DataFile data{file->origin, display_path(file->path)};
  file->origin.blame([&] {
    if (is_npy(file->path)) {
      data.array = read_npy(file->path);
    } else {
      data.raw = read_file(file->path, kMaxRawMebibytes);
    }
  });
  if (data.raw.starts_with("\x93NUMPY")) {
    data.origin.fail(data.name + " is a NumPy file, but only names that end in .npy are read so");
  }
  return data;
}

// Tiles go in one column, and row-major values in one row.
Shape shape_of_raw(const BufferSpec& spec, const DataFile& data) {
  const bool tiled = spec.layout == Layout::tile;
  const size_t unit = spec.format->bytes_for(tiled ? kTileValues : 1);
  if (data.raw.empty()) data.origin.fail(data.name + " is empty");
  if (data.raw.size() % unit != 0) {
    data.origin.fail(fmt::format("{} has {} bytes, which is not a whole number of {}-byte {} {}",
                                 data.name, data.raw.size(), unit, spec.format->name,
                                 tiled ? "tiles" : "values"));
  }
  const size_t count = data.raw.size() / unit;
  return tiled ? Shape{count * kTileSide, kTileSide} : Shape{count};
}

Shape choose_shape(const BufferSpec& spec, const std::optional<DataFile>& input,
                   const std::optional<DataFile>& expect) {
  if (spec.shape) return *spec.shape;
  if (input && input->array) return input->array->shape;
  if (expect && expect->array) return expect->array->shape;
  if (input || expect) return shape_of_raw(spec, input ? *input : *expect);
  spec.origin.fail("buffer '" + spec.name + "' needs 'shape', 'input' or 'expect' for its size");
}

BufferContents convert(const Buffer& buffer, const DataFile& data) {
  const DataFormat& format = *buffer.spec.format;
  const Shape& shape = buffer.layout.shape();
  if (!data.array) {
    const size_t size = format.bytes_for(buffer.layout.slot_count());
    if (data.raw.size() != size) {
      data.origin.fail(fmt::format("{} has {} bytes, but buffer '{}' ({} of {}) has {}", data.name,
                                   data.raw.size(), buffer.spec.name, bracketed(shape), format.name,
                                   size));
    }
    return {Bytes(data.raw.begin(), data.raw.end())};
  }

  if (data.array->shape != shape) {
    data.origin.fail(fmt::format("{} has shape {}, but buffer '{}' has shape {}", data.name,
                                 bracketed(data.array->shape), buffer.spec.name, bracketed(shape)));
  }
  const std::vector<double>& elements = data.array->elements;
  for (size_t i = 0; i < elements.size(); ++i) {
    if (format.can_hold(elements[i])) continue;
    data.origin.fail(fmt::format("{} has {} at {}, but {} holds {}", data.name, elements[i],
                                 bracketed(index_of_element(shape, i)), format.name,
                                 format.describe_range()));
  }
  std::vector<double> slots = buffer.layout.arrange(elements);
  return {encode(format, slots), std::move(slots)};
}

}  // namespace

size_t Buffer::page_bytes() const {
  if (layout.is_tiled()) return spec.format->bytes_for(kTileValues);
  return spec.format->bytes_for(
      layout.shape().empty() ? 1 : std::max<size_t>(layout.shape().back(), 1));
}

size_t Buffer::bytes_in_bank() const {
  if (banks.empty()) return size();
  return (page_count() + banks.size() - 1) / banks.size() * page_stride;
}

bool Buffer::is_on(GridPoint place) const {
  return std::ranges::count(places, place) + std::ranges::count(banks, place, &Bank::place) != 0;
}

Buffer load_buffer(const BufferSpec& spec, const Room& room) {
  const std::optional<DataFile> input = read_data(spec.input);
  const std::optional<DataFile> expect = read_data(spec.expect);
  Buffer buffer{spec, TensorLayout(choose_shape(spec, input, expect), spec.layout)};
  if (buffer.size() > room.bytes) {
    spec.origin.fail(fmt::format("buffer '{}' ({} of {}) is larger than the {} bytes left {}",
                                 spec.name, bracketed(buffer.layout.shape()), spec.format->name,
                                 room.bytes, room.where));
  }
  if (room.values_in_job + buffer.layout.slot_count() > kMaxValuesInJob) {
    spec.origin.fail(
        fmt::format("with '{}', the job's buffers have more than the limit of {} values", spec.name,
                    kMaxValuesInJob));
  }
  if (input) buffer.initial = convert(buffer, *input).bytes;
  if (expect) buffer.expected = convert(buffer, *expect);
  return buffer;
}

std::string file_contents(const Buffer& buffer, const Bytes& bytes,
                          const std::filesystem::path& file) {
  if (!is_npy(file)) return {bytes.begin(), bytes.end()};
  const DataFormat& format = *buffer.spec.format;
  return npy_contents({buffer.layout.shape(), buffer.layout.gather(decode(format, bytes))}, format);
}

}  // namespace tensim::job
