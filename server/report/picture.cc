#include "server/report/picture.h"

#include <cairo-svg.h>

#include <bit>
#include <numbers>

#include "core/base/status.h"

namespace skulk {
namespace {

cairo_status_t Append(void* bytes, const unsigned char* data, unsigned int size) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), size);
  return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t* CreateSurface(ImageFormat format, Point pixels, std::string& bytes) {
  const double width = std::round(pixels.x);
  const double height = std::round(pixels.y);
  if (format == ImageFormat::kPng) {
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(width),
                                      static_cast<int>(height));
  }
  cairo_surface_t* surface = cairo_svg_surface_create_for_stream(Append, &bytes, width, height);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

bool ContinuesCharacter(unsigned char byte) { return (byte & 0xC0) == 0x80; }

// Cairo refuses a whole text for one of Unicode's noncharacters.
std::string Drawable(const std::string& text) {
  std::string drawable;
  size_t character_start = 0;
  uint32_t code = 0;
  for (const unsigned char byte : Printable(text)) {
    const bool is_first = !ContinuesCharacter(byte);
    if (is_first) character_start = drawable.size();
    code = (is_first ? 0 : code << 6) | (byte & (0x7FU >> std::countl_one(byte)));
    drawable += static_cast<char>(byte);
    if ((code >= 0xFDD0 && code <= 0xFDEF) || (code & 0xFFFE) == 0xFFFE) {
      drawable.erase(character_start).append("\uFFFD");
    }
  }
  return drawable;
}

}  // namespace

Picture::Picture(ImageFormat format, Point size, double zoom)
    : format_(format),
      surface_(CreateSurface(format, size * zoom, bytes_), cairo_surface_destroy),
      cairo_(cairo_create(surface_.get()), cairo_destroy) {
  cairo_scale(cairo(), zoom, zoom);
  cairo_set_line_join(cairo(), CAIRO_LINE_JOIN_ROUND);
  Use(kWhite);
  cairo_paint(cairo());
  // Hinting would make text a different width at each zoom.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cairo(), options);
  cairo_font_options_destroy(options);
}

void Picture::Use(Colour colour) {
  const auto channel = [&](int shift) { return (colour.rgb >> shift & 0xFF) / 255.0; };
  cairo_set_source_rgba(cairo(), channel(16), channel(8), channel(0), colour.alpha);
}

void Picture::AddLine(std::span<const Point> points) {
  cairo_new_sub_path(cairo());
  for (const Point point : points) cairo_line_to(cairo(), point.x, point.y);
}

void Picture::AddRing(std::span<const Point> points) {
  AddLine(points);
  cairo_close_path(cairo());
}

void Picture::AddCircle(Point centre, double radius) {
  cairo_new_sub_path(cairo());
  cairo_arc(cairo(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
}

void Picture::Fill(Colour colour) {
  Use(colour);
  cairo_fill(cairo());
}

void Picture::Stroke(const Pen& pen, Colour halo) {
  if (halo.alpha > 0) {
    Use(halo);
    cairo_set_line_width(cairo(), pen.width + 2.5);
    cairo_set_dash(cairo(), nullptr, 0, 0);
    cairo_stroke_preserve(cairo());
  }
  Use(pen.colour);
  cairo_set_line_width(cairo(), pen.width);
  cairo_set_dash(cairo(), &pen.dash, pen.dash > 0 ? 1 : 0, 0);
  cairo_stroke(cairo());
}

void Picture::FillAndStroke(Colour colour, const Pen& pen) {
  Use(colour);
  cairo_fill_preserve(cairo());
  Stroke(pen);
}

double Picture::WidthOf(const std::string& text, const Font& font) {
  cairo_select_font_face(cairo(), "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                         font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo(), font.size);
  cairo_text_extents_t extents;
  cairo_text_extents(cairo(), Drawable(text).c_str(), &extents);
  return extents.x_advance;
}

std::string Picture::Shortened(std::string text, const Font& font, double width) {
  if (WidthOf(text, font) <= width) return text;
  while (!text.empty() && WidthOf(text + "…", font) > width) {
    while (text.size() > 1 && ContinuesCharacter(text.back())) text.pop_back();
    text.pop_back();
  }
  return text + "…";
}

double Picture::Write(const std::string& text, Point place, const Font& font, Align align) {
  const double width = WidthOf(text, font);
  if (align != Align::kLeft) place.x -= align == Align::kRight ? width : width / 2;
  Use(font.colour);
  cairo_move_to(cairo(), place.x, place.y);
  cairo_show_text(cairo(), Drawable(text).c_str());
  cairo_new_path(cairo());
  return width;
}

void Picture::WriteUpwards(const std::string& text, Point place, const Font& font) {
  cairo_save(cairo());
  cairo_translate(cairo(), place.x, place.y);
  cairo_rotate(cairo(), -std::numbers::pi / 2);
  Write(text, {}, font, Align::kCentre);
  cairo_restore(cairo());
}

absl::StatusOr<std::string> Picture::Finish() {
  cairo_status_t status = cairo_status(cairo());
  if (status == CAIRO_STATUS_SUCCESS && format_ == ImageFormat::kPng) {
    status = cairo_surface_write_to_png_stream(surface_.get(), Append, &bytes_);
  }
  cairo_surface_finish(surface_.get());
  if (status == CAIRO_STATUS_SUCCESS) return std::move(bytes_);
  return Error(absl::StatusCode::kInternal, "drawing failed: {}", cairo_status_to_string(status));
}

}  // namespace skulk
