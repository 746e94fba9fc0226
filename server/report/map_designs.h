// The title, colours, legend and marks of each kind of map.
#pragma once

#include "server/report/map_sheet.h"

namespace skulk {

// The analysis must have the map, which `tally` is of. The design must not outlive the subject.
MapDesign DesignOf(v1::MapKind kind, const Subject& subject, const v1::Outcome& outcome,
                   const Raster::Tally& tally);

}  // namespace skulk
