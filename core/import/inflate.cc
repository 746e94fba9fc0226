#include "core/import/inflate.h"

#define ZLIB_CONST
#include <absl/cleanup/cleanup.h>
#include <zlib.h>

#include "core/base/status.h"

namespace skulk {

absl::Status Inflate(std::string_view bytes,
                     absl::FunctionRef<absl::Status(std::string_view)> take) {
  constexpr int kEitherHeader = 32;
  z_stream stream = {};
  if (inflateInit2(&stream, MAX_WBITS + kEitherHeader) != Z_OK)
    return TooLarge("the machine ran out of memory");
  const absl::Cleanup end = [&] { inflateEnd(&stream); };
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::string chunk(1 << 16, '\0');
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = static_cast<uInt>(chunk.size());
    const int result = inflate(&stream, Z_NO_FLUSH);
    SKULK_RETURN_IF_ERROR(take(std::string_view(chunk).substr(0, chunk.size() - stream.avail_out)));
    if (result == Z_STREAM_END) {
      // One file may be several packed ones in a row.
      if (!IsGzip(bytes.substr(bytes.size() - stream.avail_in))) return absl::OkStatus();
      inflateReset(&stream);
    } else if (result != Z_OK) {
      return InvalidArgument("the {} data is damaged or cut short",
                             IsGzip(bytes) ? "gzip" : "zlib");
    }
  }
}

}  // namespace skulk
