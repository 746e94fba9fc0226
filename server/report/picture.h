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
  void Stroke(const Pen& pen, Colour halo = {0, 0});
  void FillAndStroke(Colour colour, const Pen& pen);

  double WidthOf(const std::string& text, const Font& font);
  // From the left end of the baseline. Returns the width.
  double Write(const std::string& text, Point place, const Font& font);

  absl::StatusOr<std::string> Finish();

 private:
  void Use(Colour colour);

  ImageFormat format_;
  std::string bytes_;
  Surface surface_;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo_;
};

}  // namespace skulk
