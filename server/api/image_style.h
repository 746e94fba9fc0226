#pragma once

#include "core/base/limits.h"
#include "server/convert/enums.h"
#include "server/report/sheet.h"
#include "skulk/v1/analysis.pb.h"

namespace skulk {

// Of any request for a picture.
template <typename Request>
absl::StatusOr<ImageStyle> StyleOf(const Request& request) {
  if (!v1::ImageFormat_IsValid(request.format())) return UnknownValue("format", request.format());
  ImageStyle style;
  if (request.format() == v1::IMAGE_FORMAT_SVG) style.format = ImageFormat::kSvg;
  if (!request.has_width()) return style;
  if (request.width() < kLeastImageWidth || request.width() > kMaxImageWidth) {
    return InvalidArgument("width: got {}; give {} to {} pixels", request.width(), kLeastImageWidth,
                           kMaxImageWidth);
  }
  style.width = static_cast<int>(request.width());
  return style;
}

}  // namespace skulk
