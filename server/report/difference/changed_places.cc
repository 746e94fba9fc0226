#include "server/report/difference/changed_places.h"

#include "server/report/boxes.h"

namespace skulk {
namespace {

void Absorb(const ChangedPlace& part, ChangedPlace& whole) {
  whole.cells += part.cells;
  whole.steps_gained += part.steps_gained;
  whole.bounds = Joined(whole.bounds, part.bounds);
  whole.first_index = std::min(whole.first_index, part.first_index);
  if (part.breadth > whole.breadth) {
    whole.breadth = part.breadth;
    whole.heart = part.heart;
  }
}

}  // namespace

PlaceFinder::PlaceFinder(const Grid& grid, int most_listed)
    : grid_(grid), most_listed_(most_listed), members_(grid.width) {}

int64_t PlaceFinder::Bytes(const Grid& grid) {
  // Each cell of two rows may be a place of its own, and vectors grow by doubling.
  return int64_t{sizeof(Member) + 6 * sizeof(Open)} * grid.width;
}

void PlaceFinder::AddRow(std::span<const float> gains) {
  Member left;
  Member above_left;
  for (int column = 0; column < grid_.width; ++column) {
    const Member above = members_[column];
    const float gain = gains[column];
    left = std::isnan(gain) ? Member{} : Join({column, row_}, gain, left, above, above_left);
    members_[column] = left;
    above_left = above;
  }
  ++row_;
  CloseWhatEnded();
}

ChangedPlaces PlaceFinder::Finish() && {
  members_.clear();
  CloseWhatEnded();
  KeepLargest();
  return std::move(found_);
}

PlaceFinder::Member PlaceFinder::Join(Cell cell, float gain, Member left, Member above,
                                      Member above_left) {
  const int sign = gain > 0 ? 1 : -1;
  const auto square_of = [&](Member other) { return other.sign == sign ? other.square : 0; };
  const int square = 1 + std::min({square_of(left), square_of(above), square_of(above_left)});
  const Point centre = grid_.Centre(cell);
  const ChangedPlace alone = {.cells = 1,
                              .steps_gained = static_cast<int64_t>(gain),
                              .bounds = {centre, centre},
                              .first_index = grid_.IndexOf(cell),
                              .heart = grid_.Centre(cell + Cell{-square / 2, -square / 2}),
                              .breadth = square};
  if (left.sign != sign && above.sign != sign) {
    const auto open = static_cast<int>(open_.size());
    open_.push_back({alone, open});
    return {sign, open, square};
  }
  const int root = RootOf(left.sign == sign ? left.open : above.open);
  if (above.sign == sign) Merge(RootOf(above.open), root);
  Absorb(alone, open_[root].place);
  return {sign, root, square};
}

int PlaceFinder::RootOf(int open) {
  while (open_[open].parent != open) open = open_[open].parent = open_[open_[open].parent].parent;
  return open;
}

void PlaceFinder::Merge(int from, int into) {
  if (from == into) return;
  Absorb(open_[from].place, open_[into].place);
  open_[from].parent = into;
}

// A place that has no cell in the latest row can grow no more. The others are renumbered.
void PlaceFinder::CloseWhatEnded() {
  constexpr int kEnded = -1;
  std::vector<int> renumbered(open_.size(), kEnded);
  std::vector<Open> still_open;
  for (Member& member : members_) {
    if (member.sign == 0) continue;
    const int root = RootOf(member.open);
    if (renumbered[root] == kEnded) {
      renumbered[root] = static_cast<int>(still_open.size());
      still_open.push_back({open_[root].place, renumbered[root]});
    }
    member.open = renumbered[root];
  }
  for (int i = 0; i < std::ssize(open_); ++i) {
    const auto& [place, parent] = open_[i];
    if (parent != i || renumbered[i] != kEnded) continue;
    ++found_.count;
    (place.steps_gained > 0 ? found_.safer_cells : found_.less_safe_cells) += place.cells;
    found_.largest.push_back(place);
    if (found_.largest.size() > 2 * most_listed_) KeepLargest();
  }
  open_ = std::move(still_open);
}

void PlaceFinder::KeepLargest() {
  std::ranges::sort(found_.largest, {}, [](const ChangedPlace& place) {
    return std::pair(-place.cells, place.first_index);
  });
  found_.largest.resize(std::min(found_.largest.size(), most_listed_));
}

}  // namespace skulk
