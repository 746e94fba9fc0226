#include "core/import/mesh/gltf_data.h"

#include <bit>
#include <cstring>

#include "core/base/status.h"
#include "core/import/uri.h"

namespace skulk::meshes {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint64_t kByte = 5120;
constexpr uint64_t kUnsignedByte = 5121;
constexpr uint64_t kShort = 5122;
constexpr uint64_t kUnsignedShort = 5123;
constexpr uint64_t kInt = 5124;  // Not in the specification, but some exporters write it.
constexpr uint64_t kUnsignedInt = 5125;
constexpr uint64_t kFloat = 5126;

uint64_t CountOr(const JsonCursor& value, uint64_t usual) {
  return value ? value.Count(UINT32_MAX) : usual;
}

uint64_t ComponentTypeOf(const JsonCursor& owner) {
  const uint64_t type = owner["componentType"].Count(UINT32_MAX);
  if (type < kByte || type > kFloat) owner["componentType"].Fail("it is no type of glTF's");
  return type;
}

std::string ShapeOf(size_t width) {
  if (width == 1) return "SCALAR";
  return width == 16 ? "MAT4" : fmt::format("VEC{}", width);
}

size_t SizeOf(uint64_t type) {
  if (type <= kUnsignedByte) return 1;
  return type <= kUnsignedShort ? 2 : 4;
}

template <typename Stored>
double Decode(const char* bytes, bool is_normalized) {
  Stored stored;
  std::memcpy(&stored, bytes, sizeof stored);
  const auto value = static_cast<double>(stored);
  return is_normalized ? std::max(value / std::numeric_limits<Stored>::max(), -1.0) : value;
}

double ComponentAt(const char* bytes, uint64_t type, bool is_normalized) {
  if (type == kByte) return Decode<int8_t>(bytes, is_normalized);
  if (type == kUnsignedByte) return Decode<uint8_t>(bytes, is_normalized);
  if (type == kShort) return Decode<int16_t>(bytes, is_normalized);
  if (type == kUnsignedShort) return Decode<uint16_t>(bytes, is_normalized);
  if (type == kInt) return Decode<int32_t>(bytes, is_normalized);
  if (type == kUnsignedInt) return Decode<uint32_t>(bytes, is_normalized);
  return Decode<float>(bytes, false);
}

}  // namespace

bool IsIndex(double number, size_t count) {
  return number >= 0 && number < static_cast<double>(count) && number == std::floor(number);
}

std::optional<size_t> GltfList::IndexIn(const JsonCursor& reference) const {
  const uint64_t index = reference.Count(UINT32_MAX);
  if (index < items_.size()) return index;
  reference.Fail(fmt::format("it refers to number {}, but the file has {}", index, items_.size()));
  return std::nullopt;
}

GltfData::GltfData(const JsonCursor& root, const absl::Status& status,
                   std::optional<std::string_view> binary, ImportJob& job)
    : status_(status),
      binary_(binary),
      job_(job),
      accessors_(root["accessors"]),
      views_(root["bufferViews"]),
      buffers_(root["buffers"]) {}

std::vector<double> GltfData::Numbers(const JsonCursor& reference, size_t width) {
  const std::optional<size_t> index = accessors_.IndexIn(reference);
  if (!index) return {};
  const JsonCursor& accessor = accessors_[*index];
  const std::string shape = ShapeOf(width);
  if (accessor["type"].Text() != shape) accessor["type"].Fail("expected " + shape);
  const Layout layout = {ComponentTypeOf(accessor), width,
                         accessor["normalized"] && accessor["normalized"].Flag()};
  const size_t count = accessor["count"].Count(UINT32_MAX);
  accessor.Check(Within(": ", job_.Expand(static_cast<int64_t>(count * width * sizeof(double)))));
  if (!status_.ok()) return {};

  std::vector<double> numbers =
      accessor["bufferView"] ? Read(accessor, layout, count) : std::vector<double>(count * width);
  if (accessor["sparse"]) ApplySparse(accessor["sparse"], layout, numbers);
  if (!std::ranges::all_of(numbers, [](double each) { return std::isfinite(each); })) {
    accessor.Fail("it holds a number that is not finite");
  }
  if (!status_.ok()) return {};
  return numbers;
}

std::vector<uint32_t> GltfData::Indices(const JsonCursor& reference, size_t count) {
  const std::vector<double> numbers = Numbers(reference, 1);
  std::vector<uint32_t> indices;
  indices.reserve(numbers.size());
  for (const double number : numbers) {
    if (!IsIndex(number, count)) {
      reference.Fail(fmt::format("it refers to vertex {}, but there are {}", number, count));
      return {};
    }
    indices.push_back(static_cast<uint32_t>(number));
  }
  return indices;
}

bool GltfData::IsStored(const JsonCursor& reference) const {
  const std::optional<size_t> index = accessors_.IndexIn(reference);
  return index && accessors_[*index]["bufferView"];
}

void GltfData::AskForEveryBuffer() {
  for (size_t i = 0; i < buffers_.size(); ++i) Load(i).IgnoreError();
}

std::vector<double> GltfData::Read(const JsonCursor& place, const Layout& layout, size_t count) {
  const std::optional<size_t> view = views_.IndexIn(place["bufferView"]);
  if (!view || count == 0) return {};
  const std::string_view bytes = BytesOf(views_[*view]);
  const size_t size = SizeOf(layout.type);
  const size_t element = size * layout.width;
  const size_t offset = CountOr(place["byteOffset"], 0);
  size_t stride = CountOr(views_[*view]["byteStride"], 0);
  if (stride == 0) stride = element;
  if (stride < element) views_[*view]["byteStride"].Fail("it is less than one element");
  if (offset + element > bytes.size() || count - 1 > (bytes.size() - offset - element) / stride) {
    place.Fail("it runs past the end of its bufferView");
  }
  if (!status_.ok()) return {};

  std::vector<double> numbers;
  numbers.reserve(count * layout.width);
  for (size_t i = 0; i < count; ++i) {
    for (size_t k = 0; k < layout.width; ++k) {
      numbers.push_back(
          ComponentAt(&bytes[offset + i * stride + k * size], layout.type, layout.is_normalized));
    }
  }
  return numbers;
}

void GltfData::ApplySparse(const JsonCursor& sparse, const Layout& layout,
                           std::vector<double>& numbers) {
  const size_t elements = numbers.size() / layout.width;
  const size_t count = sparse["count"].Count(elements);
  const std::vector<double> indices =
      Read(sparse["indices"], {ComponentTypeOf(sparse["indices"])}, count);
  const std::vector<double> values = Read(sparse["values"], layout, count);
  for (size_t i = 0; i < count && status_.ok(); ++i) {
    if (IsIndex(indices[i], elements)) {
      std::copy_n(&values[i * layout.width], layout.width,
                  &numbers[static_cast<size_t>(indices[i]) * layout.width]);
    } else {
      sparse["indices"].Fail("one is past the accessor's count");
    }
  }
}

std::string_view GltfData::BytesOf(const JsonCursor& view) {
  const std::optional<size_t> buffer = buffers_.IndexIn(view["buffer"]);
  if (!buffer || !status_.ok()) return {};
  const absl::StatusOr<std::string_view> bytes = Load(*buffer);
  if (!bytes.ok()) {
    const JsonCursor extensions = view["extensions"];
    if (extensions["EXT_meshopt_compression"] || extensions["KHR_meshopt_compression"]) {
      view.Fail("meshopt compression is not supported; export without compression");
    }
    buffers_[*buffer].Check(Within(": ", bytes.status()));
    return {};
  }
  const size_t offset = CountOr(view["byteOffset"], 0);
  const size_t length = view["byteLength"].Count(UINT32_MAX);
  if (offset + length <= bytes->size()) return bytes->substr(offset, length);
  view.Fail(fmt::format("it runs past the end of its buffer, which has {} bytes", bytes->size()));
  return {};
}

absl::StatusOr<std::string_view> GltfData::Load(size_t buffer) {
  if (const auto found = decoded_.find(buffer); found != decoded_.end()) return found->second;
  if (!buffers_[buffer]["uri"]) {
    if (buffer == 0 && binary_) return *binary_;
    return InvalidArgument("it has no uri, and is not a GLB's binary chunk");
  }
  const std::string uri = buffers_[buffer]["uri"].Text();
  if (IsDataUri(uri)) {
    SKULK_ASSIGN_OR_RETURN(decoded_[buffer], DataIn(uri));
    return decoded_[buffer];
  }
  Bundle& bundle = job_.bundle();
  SKULK_ASSIGN_OR_RETURN(const Bundle::File file,
                         bundle.Open(PercentDecoded(uri), bundle.main().path));
  return file.bytes;
}

}  // namespace skulk::meshes
