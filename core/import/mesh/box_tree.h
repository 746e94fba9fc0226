// Finds the boxes that meet a box.
#pragma once

#include <array>

#include "core/import/mesh/work.h"
#include "core/import/shapes.h"

namespace skulk::meshes {

using skulk::BoxOf;
inline Box BoxOf(const Segment& segment) { return BoxOf(std::array{segment.from, segment.to}); }
inline Box Widened(const Box& box, double margin) {
  return {box.min - Point{margin, margin}, box.max + Point{margin, margin}};
}
inline bool Meet(const Box& a, const Box& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

class BoxTree {
 public:
  // Of `count` items, less those whose boxes are empty.
  template <typename BoxAt>
  BoxTree(size_t count, BoxAt box_at, Work& work) : work_(&work) {
    if (!work.Spend(20 * static_cast<int64_t>(count))) return;
    for (uint32_t i = 0; i < count; ++i) {
      if (const Box box = box_at(i); !box.IsEmpty()) items_.push_back({box, i});
    }
    if (!items_.empty()) Build(0, items_.size());
  }

  template <typename Visit>
  void ForEachMeeting(const Box& box, Visit visit) const {
    if (!work_->Spend(1)) return;
    int64_t steps = 0;
    for (size_t at = 0; at < branches_.size(); ++steps) {
      const Branch& branch = branches_[at];
      if (!Meet(branch.box, box)) {
        at = branch.after;
        continue;
      }
      for (uint32_t i = branch.first; i < branch.last; ++i, ++steps) {
        if (!Meet(items_[i].box, box)) continue;
        steps += 3;
        visit(items_[i].index);
      }
      ++at;
    }
    work_->Spend(steps);
  }

  // Each two items whose boxes meet, once. Far quicker than asking for each item.
  template <typename Visit>
  void ForEachPair(Visit visit) const {
    if (!branches_.empty()) VisitPairs(0, 0, visit);
  }

 private:
  static constexpr uint32_t kLeafItems = 8;

  struct Item {
    Box box;
    uint32_t index = 0;
  };
  // In depth-first order. Only a leaf has items.
  struct Branch {
    Box box;
    uint32_t after = 0;  // The next that is not below this one.
    uint32_t first = 0;
    uint32_t last = 0;
  };

  template <typename Visit>
  void VisitPairs(uint32_t a, uint32_t b, Visit& visit) const {
    const Branch& one = branches_[a];
    const Branch& other = branches_[b];
    if (!Meet(one.box, other.box) || !work_->Spend(4)) return;
    const bool is_leaf = one.first < one.last;
    if (is_leaf && other.first < other.last) {
      for (uint32_t i = one.first; i < one.last; ++i) {
        if (!Meet(items_[i].box, other.box)) continue;
        for (uint32_t k = a == b ? i + 1 : other.first; k < other.last; ++k) {
          if (Meet(items_[i].box, items_[k].box) && work_->Spend(4))
            visit(items_[i].index, items_[k].index);
        }
      }
    } else if (a == b) {
      const uint32_t second = branches_[a + 1].after;
      VisitPairs(a + 1, a + 1, visit);
      VisitPairs(a + 1, second, visit);
      VisitPairs(second, second, visit);
    } else if (is_leaf) {
      VisitPairs(b, a, visit);
    } else {
      VisitPairs(b, a + 1, visit);
      VisitPairs(b, branches_[a + 1].after, visit);
    }
  }

  void Build(uint32_t first, uint32_t last) {
    const size_t at = branches_.size();
    Box box;
    Box centres;
    for (uint32_t i = first; i < last; ++i) {
      box.Add(items_[i].box.min);
      box.Add(items_[i].box.max);
      centres.Add(items_[i].box.min + items_[i].box.max);
    }
    branches_.push_back({box, 0, first, last - first <= kLeafItems ? last : first});
    if (last - first > kLeafItems) {
      const auto axis = centres.Width() > centres.Height() ? &Point::x : &Point::y;
      const uint32_t middle = (first + last) / 2;
      std::nth_element(items_.begin() + first, items_.begin() + middle, items_.begin() + last,
                       [axis](const Item& a, const Item& b) {
                         return a.box.min.*axis + a.box.max.*axis <
                                b.box.min.*axis + b.box.max.*axis;
                       });
      Build(first, middle);
      Build(middle, last);
    }
    branches_[at].after = branches_.size();
  }

  Work* work_;
  std::vector<Item> items_;
  std::vector<Branch> branches_;
};

}  // namespace skulk::meshes
