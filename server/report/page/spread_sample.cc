#include "server/report/page/spread_sample.h"

#include "server/report/raster.h"

namespace skulk::page {
namespace {

constexpr int kMostCandidates = 65'536;

int64_t SquaredGap(Cell a, Cell b) {
  const int64_t across = a.column - b.column;
  const int64_t down = a.row - b.row;
  return across * across + down * down;
}

}  // namespace

SpreadSample::SpreadSample(const Grid& grid)
    : block_(Raster::BlockFor(grid, kMostCandidates, kMostCandidates)),
      blocks_wide_((grid.width + block_ - 1) / block_),
      by_block_(kMostCandidates) {}

void SpreadSample::Offer(Member member) {
  if (++offers_ <= kMostCandidates) first_offers_.push_back(member);
  std::optional<Member>& kept =
      by_block_[member.cell.row / block_ * blocks_wide_ + member.cell.column / block_];
  if (!kept) kept = member;
}

std::vector<SpreadSample::Member> SpreadSample::Pick(int most) const {
  std::vector<Member> candidates;
  if (offers_ <= kMostCandidates) {
    candidates = first_offers_;
  } else {
    for (const std::optional<Member>& member : by_block_) {
      if (member) candidates.push_back(*member);
    }
  }
  std::vector<Member> picked;
  std::vector<int64_t> gaps(candidates.size(), INT64_MAX);
  while (std::cmp_less(picked.size(), most) && picked.size() < candidates.size()) {
    picked.push_back(candidates[std::ranges::max_element(gaps) - gaps.begin()]);
    for (size_t i = 0; i < candidates.size(); ++i) {
      gaps[i] = std::min(gaps[i], SquaredGap(candidates[i].cell, picked.back().cell));
    }
  }
  return picked;
}

}  // namespace skulk::page
