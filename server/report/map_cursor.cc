#include "server/report/map_cursor.h"

#include "server/convert/analysis.h"
#include "server/jobs/map_artifacts.h"
#include "server/jobs/planes.h"

namespace skulk {
namespace {

// ReadMap always begins at the first part, so bands are few and wide.
int64_t BandSize(const StoredAnalysis& analysis) {
  return std::min(16 * kPlacesPerPart, FromProto(analysis.summary().grid()).Size());
}

}  // namespace

int64_t MapCursor::Bytes(const StoredAnalysis& analysis) {
  return int64_t{sizeof(float)} * (BandSize(analysis) + 3 * kPlacesPerPart);
}

absl::Status MapCursor::LoadBandFrom(int64_t index, const Context& context) {
  const int64_t size = BandSize(*analysis_);
  band_.clear();
  band_.reserve(size);
  const absl::Status status =
      ReadMap(*analysis_, map_, strategy_, [&](int64_t first, std::span<const float> values) {
        if (first + std::ssize(values) <= index) return context.CheckCancelled();
        if (band_.empty()) first_index_ = first;
        band_.insert(band_.end(), values.begin(), values.end());
        return std::ssize(band_) < size ? absl::OkStatus() : absl::OutOfRangeError("band is full");
      });
  return absl::IsOutOfRange(status) ? absl::OkStatus() : status;
}

}  // namespace skulk
