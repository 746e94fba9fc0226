#include "server/report/model_plots.h"

#include <absl/strings/str_join.h>

#include <numbers>

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/perception/network.h"
#include "server/report/legend.h"

namespace skulk {
namespace {

constexpr double kLoneHeight = 720;
constexpr double kRowHeight = 470;
constexpr Colour kBlue = {0x0072B2};
constexpr Colour kOrange = {0xE69F00};

struct Axis {
  std::string title;
  double low = 0;
  double high = 1;
  std::vector<double> ticks = TicksBetween(low, high, 4);
  std::string (*write)(double) = [](double tick) { return fmt::format("{:g}", tick); };
};

// A panel, with its title and axes painted, and a strip beneath for its key.
class Axes {
 public:
  Axes(Picture& picture, const Box& box, const std::string& title, Axis across, Axis up)
      : across_(std::move(across)),
        up_(std::move(up)),
        plot_{box.min + Point{44, 52}, box.max - Point{28, 84}} {
    picture.Write(title, box.min + Point{0, 16}, {14, kInk, true});
    picture.Write(up_.title, box.min + Point{0, 38}, kSmall);
    picture.Write(across_.title, {(plot_.min.x + plot_.max.x) / 2, plot_.max.y + 38}, kSmall,
                  Align::kCentre);
    for (const double tick : up_.ticks) {
      const Point left = At(across_.low, tick);
      picture.AddLine(Polyline{left - Point{4, 0}, At(across_.high, tick)});
      picture.Stroke({{0xE1E3E6}});
      picture.Write(up_.write(tick), left + Point{-8, 4}, kSmall, Align::kRight);
    }
    for (const double tick : across_.ticks) {
      const Point foot = At(tick, up_.low);
      picture.AddLine(Polyline{foot, foot + Point{0, 4}});
      picture.Stroke({kText.colour});
      picture.Write(across_.write(tick), foot + Point{0, 18}, kSmall, Align::kCentre);
    }
  }

  Point At(double x, double y) const {
    return {plot_.min.x + plot_.Width() * (x - across_.low) / (across_.high - across_.low),
            plot_.max.y - plot_.Height() * (y - up_.low) / (up_.high - up_.low)};
  }
  const Box& plot() const { return plot_; }
  Point KeyCorner() const { return {plot_.min.x, plot_.max.y + 54}; }

 private:
  Axis across_;
  Axis up_;
  Box plot_;
};

void PaintPredictions(Picture& picture, const Box& box, const ModelPlots& plots) {
  const v1::TrainingHistory& history = plots.stored.history();
  const Axis examples = {
      .title = fmt::format("{} examples, sorted by label and then rate",
                           history.held_out_loss().empty() ? "Learnt" : "Held-out"),
      .high = 100,
      .write = [](double tick) { return fmt::format("{:g}%", tick); }};
  const Axes axes(picture, box, "Prediction against label", examples, {"Rate"});
  const double each = 100.0 / history.labels_size();
  Polyline labels;
  for (int i = 0; i < history.labels_size(); ++i) {
    labels.push_back(axes.At(each * i, history.labels(i)));
    labels.push_back(axes.At(each * (i + 1), history.labels(i)));
  }
  const std::array<Symbol, 2> key = {
      {{"Predicted", kClear, {kBlue, 3}}, {"Label", kClear, {kOrange, 7}}}};
  // A jump from one label to another is no example's.
  for (size_t first = 0, end = 0; first < labels.size(); first = end) {
    while (end < labels.size() && labels[end].y == labels[first].y) ++end;
    picture.AddLine(std::span(labels).subspan(first, end - first));
  }
  picture.Stroke(key[1].pen);
  for (int i = 0; i < history.rates_size(); ++i) {
    picture.AddCircle(axes.At(each * (i + 0.5), history.rates(i)), 1.75);
  }
  picture.Fill(kBlue);
  PaintSymbols(picture, key, axes.KeyCorner());
}

void PaintLoss(Picture& picture, const Box& box, const ModelPlots& plots) {
  const v1::TrainingHistory& history = plots.stored.history();
  const auto power_of = [](double loss) { return std::log10(std::max(loss, 1e-9)); };
  const std::array curves = {&history.loss(), &history.held_out_loss()};
  Axis powers = {"Mean square error", 0, -kInfinity, {}, [](double power) {
                   return fmt::format("1e{:g}", power);
                 }};
  for (const auto* curve : curves) {
    for (const double loss : *curve) {
      powers.low = std::min(powers.low, std::ceil(power_of(loss)) - 1);
      powers.high = std::max(powers.high, std::ceil(power_of(loss)));
    }
  }
  for (int i = 0; powers.low + i <= powers.high; ++i) powers.ticks.push_back(powers.low + i);
  const double epochs = history.loss_size();
  const Axes axes(picture, box, "Loss",
                  {"Epoch", 0, epochs, TicksBetween(0, epochs, std::min(epochs, 3.0))}, powers);
  std::vector<Symbol> key = {{"Learnt", kClear, {kBlue, 2}}};
  if (!history.held_out_loss().empty()) key.push_back({"Held out", kClear, {kOrange, 2}});
  for (size_t i = 0; i < key.size(); ++i) {
    Polyline line;
    for (int epoch = 0; const double loss : *curves[i])
      line.push_back(axes.At(++epoch, power_of(loss)));
    picture.AddLine(line);
    picture.Stroke(key[i].pen);
    picture.AddCircle(line.back(), 3);
    picture.Fill(key[i].pen.colour);
  }
  PaintSymbols(picture, key, axes.KeyCorner());
}

// An image, for the edges of abutting rectangles would show.
void PaintRates(Picture& picture, const Box& box, std::span<const double> rates, int columns) {
  const int rows = static_cast<int>(rates.size()) / columns;
  const Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns, rows),
                      cairo_surface_destroy);
  // Rows of 32-bit pixels have no padding. If there is no memory, the picture fails at its end.
  if (auto* pixels = reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(image.get()))) {
    std::ranges::transform(rates, pixels, [](double rate) { return Dusk(rate).rgb; });
    cairo_surface_mark_dirty(image.get());
  }
  cairo_t* cairo = picture.cairo();
  cairo_save(cairo);
  cairo_translate(cairo, box.min.x, box.max.y);
  cairo_scale(cairo, box.Width() / columns, -box.Height() / rows);
  cairo_set_source_surface(cairo, image.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
  cairo_paint(cairo);
  cairo_restore(cairo);
}

void PaintGrid(Picture& picture, const Box& box, const ModelPlots& plots) {
  constexpr int kBearings = 180;
  constexpr int kSights = 100;
  const Axis bearings = {"Bearing", 0, 180, {0, 30, 60, 90, 120, 150, 180}, [](double tick) {
                           return fmt::format("{:g}°", tick);
                         }};
  const Axes axes(picture, box, fmt::format("Rate at a distance of {:g}", plots.distance), bearings,
                  {"Share of the body in sight"});
  std::vector<Cues> cues;
  for (int row = 0; row < kSights; ++row) {
    for (int column = 0; column < kBearings; ++column) {
      cues.push_back(
          {plots.distance, std::numbers::pi * (column + 0.5) / kBearings, (row + 0.5) / kSights});
    }
  }
  PaintRates(picture, axes.plot(), plots.network.RatesOf(cues), kBearings);

  std::vector<double> scale(kSights);
  for (int i = 0; i < kSights; ++i) scale[i] = (i + 0.5) / kSights;
  const Point corner = axes.KeyCorner();
  const double left = corner.x + picture.Write("Rate 0", corner + Point{0, 13}, kText) + 8;
  const Box bar = {{left, corner.y}, {left + 160, corner.y + 16}};
  PaintRates(picture, bar, scale, kSights);
  picture.Write("1", {bar.max.x + 8, corner.y + 13}, kText);
}

std::string Rightness(const v1::LabelScore& score, std::string_view label) {
  if (score.examples() == 0) return fmt::format("none is {}", label);
  return fmt::format("{} of {} {} are right", Percentage(score.right(), score.examples()),
                     score.examples(), label);
}

Header HeaderOf(const ModelPlots& plots) {
  const v1::Model& model = plots.stored.model();
  std::string name = model.name().empty() ? "Model " + model.id().substr(0, 12) : model.name();
  if (model.id().empty()) name = "The built-in model";
  Header header = {name + ": what is noticed",
                   fmt::format("A network of {}.", absl::StrJoin(plots.network.Widths(), "-"))};
  if (!model.summary().has_training()) return header;
  const v1::TrainingSummary& training = model.summary().training();
  const v1::ModelScore& score = training.has_held_out() ? training.held_out() : training.learnt();
  header.headline += fmt::format(
      "   Of the {} examples, {}, and {}.", training.has_held_out() ? "held-out" : "learnt",
      Rightness(score.noticed(), "noticed"), Rightness(score.unnoticed(), "unnoticed"));
  return header;
}

}  // namespace

absl::StatusOr<std::string> DrawModelPlots(const ModelPlots& plots, const ImageStyle& style) {
  // In the order of ModelPlot.
  std::vector painters = {PaintPredictions, PaintLoss, PaintGrid};
  const bool is_trained = plots.stored.has_history();
  if (plots.plot == v1::MODEL_PLOT_UNSPECIFIED) {
    if (!is_trained) painters = {PaintGrid};
  } else if (is_trained || plots.plot == v1::MODEL_PLOT_GRID) {
    painters = {painters[plots.plot - 1]};
  } else {
    return FailedPrecondition("plot: the model was not trained here, so it has only the grid");
  }
  const double height = painters.size() == 1 ? kLoneHeight : kRowHeight;
  const Point size = {kContentWidth / static_cast<double>(painters.size()), height - kHeaderHeight};
  Sheet sheet(HeaderOf(plots), height, style);
  for (Point corner = {kMargin, kHeaderHeight}; const auto paint : painters) {
    paint(sheet, {corner, corner + size}, plots);
    corner.x += size.x;
  }
  return sheet.Finish();
}

int64_t ModelPlotBytes(const ImageStyle& style) {
  // An SVG file holds each point of each curve.
  constexpr int64_t kCurveBytes = 4 << 20;
  return Sheet::Bytes(kLoneHeight, style) + kCurveBytes;
}

}  // namespace skulk
