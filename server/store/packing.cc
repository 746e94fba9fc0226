#include "server/store/packing.h"

#include <zstd.h>

#include <memory>
#include <new>

namespace skulk {

std::string Pack(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  const size_t capacity = ZSTD_compressBound(bytes.size());
  const auto buffer = std::make_unique_for_overwrite<char[]>(capacity);
  const size_t size =
      ZSTD_compress2(context.get(), buffer.get(), capacity, bytes.data(), bytes.size());
  // With room for the worst case, only memory can run out.
  if (ZSTD_isError(size)) throw std::bad_alloc();
  return {buffer.get(), size};
}

absl::StatusOr<std::string> Unpack(const absl::StatusOr<std::string>& packed) {
  SKULK_RETURN_IF_ERROR(packed.status());
  constexpr uint64_t kLargest = uint64_t{1} << 30;
  if (const uint64_t size = ZSTD_getFrameContentSize(packed->data(), packed->size());
      size <= kLargest) {
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), size, packed->data(), packed->size()) == size) return bytes;
  }
  return absl::DataLossError("store: a stored value is damaged; restore a backup");
}

}  // namespace skulk
