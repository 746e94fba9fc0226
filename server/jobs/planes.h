// A value for each cell, in the store: row by row, little-endian, in packed parts.
#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <vector>

#include "server/store/packing.h"

namespace skulk {

inline constexpr int64_t kPlacesPerPart = 262'144;
static_assert(std::endian::native == std::endian::little);

template <typename Value>
std::vector<std::string> PackPlane(std::span<const Value> plane) {
  std::vector<std::string> parts;
  for (int64_t first = 0; first < std::ssize(plane); first += kPlacesPerPart) {
    const auto part = plane.subspan(first, std::min(kPlacesPerPart, std::ssize(plane) - first));
    parts.push_back(Pack({reinterpret_cast<const char*>(part.data()), part.size_bytes()}));
  }
  return parts;
}

// One part.
template <typename Value>
absl::StatusOr<std::vector<Value>> UnpackPlane(const absl::StatusOr<std::string>& part) {
  SKULK_ASSIGN_OR_RETURN(const std::string bytes, Unpack(part));
  std::vector<Value> values(bytes.size() / sizeof(Value));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

}  // namespace skulk
