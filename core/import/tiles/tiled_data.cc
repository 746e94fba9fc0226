#include "core/import/tiles/tiled_data.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/escaping.h>
#include <zstd.h>

#include <array>
#include <charconv>
#include <utility>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/inflate.h"

namespace skulk::tiled {
namespace {

using Block = std::array<char, 16384>;

absl::Status TooManyTiles() {
  return InvalidArgument("the data has more tiles than its size says");
}

absl::Status Damaged(std::string_view compression) {
  return InvalidArgument("the {} data is damaged or cut short", compression);
}

absl::StatusOr<std::string> Unzip(std::string_view packed, size_t most) {
  std::string bytes;
  SKULK_RETURN_IF_ERROR(Inflate(packed, [&](std::string_view chunk) {
    bytes += chunk;
    return bytes.size() > most ? TooManyTiles() : absl::OkStatus();
  }));
  return bytes;
}

absl::StatusOr<std::string> Unzstd(std::string_view packed, size_t most) {
  ZSTD_DCtx* context = ZSTD_createDCtx();
  if (context == nullptr) return Damaged("zstd");
  const absl::Cleanup end = [&] { ZSTD_freeDCtx(context); };
  ZSTD_inBuffer input = {packed.data(), packed.size(), 0};
  std::string bytes;
  for (size_t pending = 1; pending != 0 || input.pos < input.size;) {
    Block block;
    ZSTD_outBuffer output = {block.data(), block.size(), 0};
    const size_t before = input.pos;
    pending = ZSTD_decompressStream(context, &output, &input);
    if (ZSTD_isError(pending) || (output.pos == 0 && input.pos == before)) return Damaged("zstd");
    bytes.append(block.data(), output.pos);
    if (bytes.size() > most) return TooManyTiles();
  }
  return bytes;
}

absl::StatusOr<std::vector<uint32_t>> ReadCsv(std::string_view text, size_t count) {
  constexpr std::string_view kSeparators = ", \t\n\r";
  std::vector<uint32_t> gids;
  for (size_t start = 0; (start = text.find_first_not_of(kSeparators)) != std::string_view::npos;) {
    text.remove_prefix(start);
    const std::string_view field = text.substr(0, text.find_first_of(kSeparators));
    int64_t gid = 0;
    const auto [end, error] = std::from_chars(field.begin(), field.end(), gid);
    if (error != std::errc() || end != field.end() || gid < INT32_MIN ||
        std::cmp_greater(gid, UINT32_MAX))
      return InvalidArgument("the data has {} where a tile's number should be", Quoted(field));
    if (gids.size() == count) return TooManyTiles();
    gids.push_back(gid);
    text.remove_prefix(field.size());
  }
  return gids;
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> DecodeTiles(std::string_view text, std::string_view encoding,
                                                  std::string_view compression, size_t count) {
  if (encoding == "csv") return ReadCsv(text, count);
  if (encoding != "base64")
    return InvalidArgument("the encoding {} is not supported; use csv or base64", Quoted(encoding));
  std::string bytes;
  text = Trim(text);
  if (!absl::Base64Unescape({text.data(), text.size()}, &bytes)) return Damaged("base64");
  if (compression == "zlib" || compression == "gzip") {
    SKULK_ASSIGN_OR_RETURN(bytes, Unzip(bytes, 4 * count));
  } else if (compression == "zstd") {
    SKULK_ASSIGN_OR_RETURN(bytes, Unzstd(bytes, 4 * count));
  } else if (!compression.empty()) {
    return InvalidArgument("the compression {} is not supported; use zlib, gzip or zstd",
                           Quoted(compression));
  }
  if (bytes.size() > 4 * count) return TooManyTiles();
  std::vector<uint32_t> gids(bytes.size() / 4);
  for (size_t i = 0; i < 4 * gids.size(); ++i)
    gids[i / 4] |= uint32_t{static_cast<uint8_t>(bytes[i])} << (8 * (i % 4));
  return gids;
}

}  // namespace skulk::tiled
