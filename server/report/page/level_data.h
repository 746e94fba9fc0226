#pragma once

#include "core/level/level.h"
#include "server/report/page/document.h"
#include "server/report/page/lattice.h"

namespace skulk::page {

// The level's frame, floor, barriers and named places, as LevelData in web/kit/types.js.
Json EmbedLevel(const Level& level, const Lattice& lattice, Document& document);

}  // namespace skulk::page
