// The parts of a legend.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/report/colours.h"

namespace skulk {

struct Symbol {
  std::string name;
  Colour fill;  // Clear for a line.
  Pen pen;
};

// From its top left corner, with the name cut short to fit in `width`. Returns its right end.
double PaintSymbol(Picture& picture, const Symbol& symbol, Point place, double width = kInfinity);
// In a row.
void PaintSymbols(Picture& picture, std::span<const Symbol> symbols, Point place);

struct ColourBar {
  static constexpr double kWidth = 480;

  Colour At(double value) const { return ramp(high > low ? (value - low) / (high - low) : 0); }

  std::string caption;
  Ramp ramp = nullptr;
  double low = 0;
  double high = 0;
  std::string unit;  // Follows each number.
};

// One with no range is left blank.
void PaintColourBar(Picture& picture, const ColourBar& bar, Point place);

// `scale` is the picture's units for each of the level's, which are called `unit`.
void PaintScale(Picture& picture, double scale, const std::string& unit, Point right_end);

// Round values from `low` up to `high`, which is greater; they make at least `intervals`.
std::vector<double> TicksBetween(double low, double high, double intervals);

// Entries in columns across a sheet, to be read downwards.
struct Columns {
  static constexpr double kRowHeight = 26;

  int Rows() const { return (entries + columns - 1) / columns; }
  double Height() const { return Rows() * kRowHeight; }
  double EntryWidth() const;
  Point CornerOf(int entry, double top) const;

  int entries = 0;
  int columns = 1;
};

}  // namespace skulk
