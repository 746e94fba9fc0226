// Drawing with Cairo, into PNG or SVG bytes.
#pragma once

#include <absl/status/statusor.h>
#include <cairo.h>

#include <memory>
#include <span>
#include <string>

#include "core/geometry/shapes.h"

namespace skulk {

enum class ImageFormat { kPng, kSvg };

struct Colour {
  uint32_t rgb = 0;
  double alpha = 1;
};

inline constexpr Colour kClear = {0, 0};
inline constexpr Colour kWhite = {0xFFFFFF};

struct Pen {
  Colour colour;
  double width = 1;
  double dash = 0;
};

struct Font {
  double size = 14;
  Colour colour;
  bool bold = false;
};

enum class Align { kLeft, kCentre, kRight };

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

// Coordinates run rightwards and downwards, in units of `1 / zoom` pixels.
class Picture {
 public:
  Picture(ImageFormat format, Point size, double zoom);
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;

  cairo_t* cairo() { return cairo_.get(); }

  // These add to the path, which Fill and Stroke then draw and clear.
  void AddLine(std::span<const Point> points);
  void AddRing(std::span<const Point> points);
  void AddCircle(Point centre, double radius);
  void Fill(Colour colour);
  // A halo sets the line off from whatever is beneath it.
  void Stroke(const Pen& pen, Colour halo = kClear);
  void FillAndStroke(Colour colour, const Pen& pen);

  // These take any UTF-8, a user's too.
  double WidthOf(const std::string& text, const Font& font);
  // Cut short, with an ellipsis, if it is wider than `width`.
  std::string Shortened(std::string text, const Font& font, double width);
  // `place` is on the baseline. Returns the width.
  double Write(const std::string& text, Point place, const Font& font, Align align = Align::kLeft);
  // Turned to read upwards, with the middle of its baseline at `place`.
  void WriteUpwards(const std::string& text, Point place, const Font& font);

  absl::StatusOr<std::string> Finish();

 private:
  void Use(Colour colour);

  ImageFormat format_;
  std::string bytes_;
  Surface surface_;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo_;
};

}  // namespace skulk
