// Scales of colour. Each can be read with any kind of colour blindness.
#pragma once

#include "server/report/picture.h"

namespace skulk {

// From a share of 0 to one of 1. Shares beyond those get the colours of the ends.
using Ramp = Colour (*)(double share);

// Dark red to pale yellow.
Colour Embers(double share);
// Dark purple, through teal, to yellow.
Colour Dusk(double share);
// Pale to deep.
Colour Blues(double share);
// Deep to pale orange, then pale to deep blue. Neither side fades into the floor's colour.
Colour OrangeOrBlue(double share);

// For one of `count` things: distinct hues while there are enough of those, and a ramp otherwise.
inline constexpr int kDistinctColours = 8;
Colour ColourAmong(int index, int count);

}  // namespace skulk
