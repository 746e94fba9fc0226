#include "core/seeking/parcels.h"

#include "core/base/status.h"
#include "core/seeking/limits.h"

namespace skulk {

absl::StatusOr<Grid> Parcels::GridOver(const Level& level, double cell_size) {
  const Box& bounds = level.bounds();
  if (cell_size > kMaxDiagonalsInSearchCell * bounds.Diagonal()) {
    return InvalidArgument("cell_size: {} is over {} times the level's diagonal", cell_size,
                           kMaxDiagonalsInSearchCell);
  }
  const Point low = {std::floor(bounds.min.x / cell_size), std::floor(bounds.min.y / cell_size)};
  const Point high = {std::ceil(bounds.max.x / cell_size), std::ceil(bounds.max.y / cell_size)};
  const Point extent = {std::max(high.x - low.x, 1.0), std::max(high.y - low.y, 1.0)};
  if (!(extent.x * extent.y <= kMaxSearchCells) || bounds.Magnitude() / cell_size > 0x1p52) {
    return TooLarge("cell_size: {} cuts the level into more than the limit of {} cells", cell_size,
                    kMaxSearchCells);
  }
  return Grid{cell_size, static_cast<int64_t>(low.x), static_cast<int64_t>(low.y),
              static_cast<int>(extent.x), static_cast<int>(extent.y)};
}

uint32_t Parcels::ScrapOf(uint32_t triangle, Cell square) const {
  if (!grid_.Holds(square)) return kNone;
  const auto first = scraps_.begin() + first_scraps_[triangle];
  const auto last = scraps_.begin() + first_scraps_[triangle + 1];
  const auto index = static_cast<uint32_t>(grid_.IndexOf(square));
  const auto found = std::ranges::lower_bound(first, last, index, {}, &Scrap::square);
  return found != last && found->square == index ? found - scraps_.begin() : kNone;
}

uint32_t Parcels::At(Point point) const {
  const std::optional<Cell> square = grid_.CellAt(point);
  if (!square || !level_->bounds().Contains(point)) return kNone;
  const int64_t index = grid_.IndexOf(*square);
  const auto count_in = [&](const std::vector<uint32_t>& firsts) {
    return firsts[index + 1] - firsts[index];
  };
  const auto& [of_floor, of_rest] = first_in_square_;
  if (count_in(of_floor) == 1 && count_in(of_rest) == 0) return of_floor[index];
  uint32_t parcel = kNone;
  for (const uint32_t triangle : level_->locator().Touching(point)) {
    const uint32_t scrap = ScrapOf(triangle, *square);
    if (scrap != kNone) parcel = std::min(parcel, scraps_[scrap].parcel);
  }
  return parcel;
}

uint32_t Parcels::FloorNear(Point point) const {
  if (const uint32_t holder = At(point); IsFloor(holder)) return holder;
  std::pair<double, uint32_t> nearest = {kInfinity, 0};
  const auto consider = [&](uint32_t parcel) {
    if (!IsFloor(parcel)) return;
    for (const Point corner : parcels_[parcel].corners) {
      nearest = std::min(nearest, {SquaredLength(corner - point), parcel});
    }
  };
  ForEachIn(BoxAround(point, grid_.cell_size), consider);
  if (nearest.first == kInfinity) ForEachIn(level_->bounds(), consider);
  return nearest.second;
}

int64_t Parcels::Bytes() const {
  return static_cast<int64_t>(parcels_.size() * sizeof(Parcel) + borders_.size() * sizeof(Border) +
                              scraps_.size() * sizeof(Scrap) +
                              (first_scraps_.size() + inverse_areas_.size() +
                               2 * solid_borders_.size() + 2 * first_in_square_[0].size()) *
                                  sizeof(uint32_t));
}

double DefaultSearchCellSize(const Level& level) {
  constexpr double kFloorSquares = 2560;
  constexpr double kAllSquares = 12'000;
  const Box& bounds = level.bounds();
  const double least = std::max({std::sqrt(level.walkable_area() / kFloorSquares),
                                 std::sqrt(bounds.Width() * bounds.Height() / kAllSquares),
                                 bounds.Diagonal() / 1024});
  return std::exp2(std::ceil(std::log2(least)));
}

}  // namespace skulk
