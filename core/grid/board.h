// A level, a timeline and a hider's body, as cells: where the hider may be and go at each step.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <optional>
#include <span>
#include <vector>

#include "core/base/context.h"
#include "core/grid/canvas.h"
#include "core/grid/moves.h"
#include "core/sight/timeline.h"
#include "core/sight/view.h"

namespace skulk {

struct Body {
  double radius = 0;
  Stance stance = Stance::kStanding;
};

// The map, the timeline and the offsets must outlive it. For one thread, though it uses others.
class Board {
 public:
  static absl::StatusOr<Board> Create(const SightMap& map, const Timeline& timeline,
                                      const Grid& grid, std::span<const Cell> offsets, Body body,
                                      const Context& context);
  static int64_t BytesFor(const Timeline& timeline, const Grid& grid, size_t offset_count);

  const Timeline& timeline() const { return *timeline_; }
  const Grid& grid() const { return cells_.grid(); }
  std::span<const Cell> offsets() const { return offsets_; }
  Body body() const { return body_; }

  // Those where the body fits at some step.
  const CellSet& cells() const { return cells_; }
  // The cells that a switchable barrier takes away at a step.
  const SparseCells& ClosedAt(int step) const { return closed_[timeline_->SceneIndexAt(step)]; }

  // The cells where a hider is found at a step: seen, or closed. Incomplete if cancelled.
  SparseCells ExposedAt(int step, Canvas& canvas, const Context& context = {}) const;

  // Calls `visit` with the exposed cells of each step from `last` down to `first`, on this thread,
  // while other threads help to work them out.
  using StepVisitor = absl::FunctionRef<absl::Status(int step, const SparseCells& exposed)>;
  absl::Status VisitBackwards(int first, int last, const Context& context, StepVisitor visit) const;
  // The same for boards that differ only in their radii, on one timeline and grid. Each view is
  // found once for all.
  using StepsVisitor = absl::FunctionRef<absl::Status(int step, std::span<const SparseCells>)>;
  static absl::Status VisitBackwards(std::span<const Board* const> boards, int first, int last,
                                     const Context& context, StepsVisitor visit);

  // The moves that are legal at both steps. The result lasts until the next call.
  absl::StatusOr<const Moves*> MovesBetween(int step, int other_step, const Context& context);
  // Whether the moves that leave a step differ from those that leave the next.
  bool MovesChangeAfter(int step) const {
    return ScenesOf(step, step + 1) != ScenesOf(step + 1, step + 2);
  }

 private:
  using ScenePair = std::pair<int, int>;

  Board(const SightMap& map, const Timeline& timeline, const Grid& grid,
        std::span<const Cell> offsets, Body body);
  absl::Status FindCells(const Context& context);
  std::vector<View> ViewsAt(int step, const Context& context) const;
  SparseCells ExposedTo(std::span<const View> views, int step, Canvas& canvas,
                        const Context& context) const;
  // A step past the end stands for the last.
  ScenePair ScenesOf(int step, int other_step) const;

  const SightMap* map_;
  const Timeline* timeline_;
  std::span<const Cell> offsets_;
  Body body_;
  CellSet cells_;
  std::vector<SparseCells> closed_;  // By scene.
  Moves moves_;
  std::optional<ScenePair> scenes_of_moves_;
};

}  // namespace skulk
