// Counts over time, drawn in panels that share their axes and one legend.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/context.h"
#include "server/report/sheet.h"

namespace skulk {

struct Curve {
  std::string name;  // Curves of one name have one pen, and one entry in the legend.
  Pen pen;
  std::span<const uint32_t> counts;  // At each step; it never rises. Not empty.
  double step_seconds = 0;
};

struct Panel {
  std::string title;
  std::vector<Curve> curves;
};

struct Chart {
  Header header;
  std::vector<Panel> panels;
};

absl::StatusOr<std::string> DrawChart(const Chart& chart, const ImageStyle& style,
                                      const Context& context);

// An upper estimate of what that needs.
int64_t ChartBytes(const Chart& chart, const ImageStyle& style);

}  // namespace skulk
