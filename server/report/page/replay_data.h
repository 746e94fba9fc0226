#pragma once

#include <absl/status/statusor.h>

#include "core/sight/sight_map.h"
#include "core/sight/timeline.h"
#include "server/report/page/document.h"
#include "server/report/page/frames.h"
#include "server/report/page/lattice.h"

namespace skulk::page {

inline constexpr int kMostFrames = 2001;

struct Replay {
  Frames frames;  // As many as the views leave room for.
  Json data;      // ReplayData in web/kit/types.js.
};

// The observers, their tracks, what they see of a hider in `stance`, and the switches.
absl::StatusOr<Replay> EmbedReplay(const SightMap& map, const Timeline& timeline, Stance stance,
                                   const Lattice& lattice, Document& document,
                                   const Context& context);

}  // namespace skulk::page
