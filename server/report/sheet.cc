#include "server/report/sheet.h"

namespace skulk {

Sheet::Sheet(const Header& header, double height, const ImageStyle& style)
    : Picture(style.format, {kSheetWidth, height}, style.width / kSheetWidth) {
  WriteToFit(header.title, 44, {24, kInk, true});
  WriteToFit(header.headline, 70, kText);
}

int64_t Sheet::Bytes(double height, const ImageStyle& style) {
  const auto rows = static_cast<int64_t>(std::ceil(height * style.width / kSheetWidth));
  // The pixels and the file.
  return int64_t{2 * sizeof(uint32_t)} * style.width * rows;
}

void Sheet::WriteToFit(const std::string& text, double baseline, Font font) {
  font.size *= std::min(1.0, kContentWidth / WidthOf(text, font));
  Write(text, {kMargin, baseline}, font);
}

}  // namespace skulk
