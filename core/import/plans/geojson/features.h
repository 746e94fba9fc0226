// A GeoJSON file (RFC 7946, or the 2008 draft) as a flat list of features.
#pragma once

#include <absl/functional/function_ref.h>

#include <nlohmann/json_fwd.hpp>

#include "core/import/import_job.h"

namespace skulk::geojson {

struct Feature {
  std::vector<ImportedShape> shapes;  // At least one. No ring repeats its first point.
  // As text, by key in small letters. Those that are null, empty or objects are left out.
  std::vector<std::pair<std::string, std::string>> properties;
  int number = 0;  // In the file, from 1.
  bool is_on_storey = true;

  // Empty if it has no such property.
  std::string_view operator[](std::string_view key) const;
};

// Whether it has one of the nine types, or is a list that begins with a feature.
bool IsGeoJson(const nlohmann::json& root);

absl::StatusOr<std::vector<Feature>> ReadFeatures(const nlohmann::json& root);

// The name that an old `crs` member gives, or its link; empty if there is none.
std::string CrsOf(const nlohmann::json& root);

void ForEachPoint(std::span<Feature> features, absl::FunctionRef<void(Point&)> visit);

}  // namespace skulk::geojson
