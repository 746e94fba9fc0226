// How long each start survives, drawn over its level.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <string>
#include <vector>

#include "core/analysis/plan.h"
#include "server/report/picture.h"

namespace skulk {

// A survival plane, thinned to about as many cells across as a picture has pixels.
class SurvivalRaster {
 public:
  SurvivalRaster(const Grid& grid, int picture_width);

  // Takes a run of the plane.
  void Add(int64_t first_index, std::span<const uint32_t> survival);

  int stride() const { return stride_; }
  int width() const { return (grid_.width + stride_ - 1) / stride_; }
  int height() const { return (grid_.height + stride_ - 1) / stride_; }
  std::span<const uint32_t> values() const { return values_; }

 private:
  Grid grid_;
  int stride_;
  std::vector<uint32_t> values_;
};

struct HeatMap {
  std::string level_name;
  std::string strategy_name;
  int64_t starts;
  int64_t final_survivors;
  const AnalysisPlan& plan;
  const SurvivalRaster& survival;
  std::span<const Point> path;  // May be empty.
};

struct HeatMapStyle {
  ImageFormat format = ImageFormat::kPng;
  int width = 1280;
};

absl::StatusOr<std::string> DrawHeatMap(const HeatMap& map, const HeatMapStyle& style,
                                        const Context& context);

// An upper estimate of what drawing needs.
int64_t HeatMapBytes(const HeatMapStyle& style);

}  // namespace skulk
