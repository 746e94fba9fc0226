#include "server/report/colours.h"

#include <array>

namespace skulk {
namespace {

Colour Blend(const std::array<uint32_t, 5>& stops, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const size_t index = std::min(static_cast<size_t>(place), stops.size() - 2);
  uint32_t rgb = 0;
  for (const int shift : {16, 8, 0}) {
    const double channel = std::lerp(stops[index] >> shift & 0xFF, stops[index + 1] >> shift & 0xFF,
                                     place - static_cast<double>(index));
    rgb |= static_cast<uint32_t>(std::lround(channel)) << shift;
  }
  return {rgb};
}

}  // namespace

Colour Embers(double share) {
  return Blend({0x7A1420, 0xC23B2B, 0xEA7B3B, 0xF7BA5C, 0xFDEDA0}, share);
}

Colour Dusk(double share) {
  return Blend({0x5B2A86, 0x3F63A8, 0x21968F, 0x62C462, 0xE8CF2A}, share);
}

Colour Blues(double share) {
  return Blend({0xA9CFEA, 0x78B0DC, 0x4A8FCA, 0x2A6BB0, 0x16488C}, share);
}

Colour OrangeOrBlue(double share) {
  if (share >= 0.5) return Blues(2 * share - 1);
  return Blend({0x9A3A06, 0xCC5A0A, 0xEC8425, 0xF8AB58, 0xFBCB92}, 2 * share);
}

Colour ColourAmong(int index, int count) {
  // After Okabe and Ito, with a yellow that shows on white.
  constexpr std::array<uint32_t, kDistinctColours> kHues = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                                            0xE69F00, 0x56B4E9, 0x5B2A86, 0x8C7A1A};
  return count <= kDistinctColours ? Colour{kHues[index]} : Dusk(index / (count - 1.0));
}

}  // namespace skulk
