// What all pictures share: their size, margins, type and header.
#pragma once

#include <string>

#include "server/report/picture.h"

namespace skulk {

// A sheet is laid out at this width, and zoomed.
inline constexpr double kSheetWidth = 1280;
inline constexpr double kMargin = 40;
inline constexpr double kContentWidth = kSheetWidth - 2 * kMargin;
inline constexpr double kHeaderHeight = 96;

inline constexpr Colour kInk = {0x1A1D21};
inline constexpr Font kText = {14, {0x454B54}};
inline constexpr Font kSmall = {12, kText.colour};

struct ImageStyle {
  ImageFormat format = ImageFormat::kPng;
  int width = 1280;  // In pixels.
};

struct Header {
  std::string title;
  std::string headline;
};

// With the header written.
class Sheet : public Picture {
 public:
  Sheet(const Header& header, double height, const ImageStyle& style);

  // An upper estimate of what one needs.
  static int64_t Bytes(double height, const ImageStyle& style);

 private:
  void WriteToFit(const std::string& text, double baseline, Font font);
};

}  // namespace skulk
