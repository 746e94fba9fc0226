#include "core/seeking/search_map.h"

#include "core/seeking/squad.h"

namespace skulk {

SearchMap MapOf(const Squad& squad) {
  const Sketch& sketch = squad.sketch();
  const Parcels& parcels = sketch.parcels();
  SearchMap map = {.grid = parcels.grid(), .is_unknown = Marks(parcels.grid().Size())};
  for (uint32_t parcel = 0; parcel < sketch.size(); ++parcel) {
    if (sketch.IsOpen(parcel) && !sketch.IsKnown(parcel))
      map.is_unknown[parcels[parcel].square] = 1;
  }
  for (const auto& [scent, target, belief] : squad.leads()) {
    std::vector<float> probabilities(map.grid.Size());
    for (uint32_t parcel = 0; parcel < sketch.size(); ++parcel) {
      probabilities[parcels[parcel].square] += belief.shares()[parcel];
    }
    map.layers.push_back({target, scent->last_place, scent->last_time, std::move(probabilities)});
  }
  return map;
}

}  // namespace skulk
