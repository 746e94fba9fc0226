#include "core/formats/wkt.h"

#include <absl/functional/function_ref.h>
#include <absl/strings/ascii.h>

#include <array>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk {
namespace {

struct Geometries {
  std::vector<Polygon> polygons;
  std::vector<Polyline> lines;
  Polyline points;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) { Advance(); }

  bool StartsWithGeometry() const {
    constexpr std::array kTypes = {"point",        "linestring",        "linearring",
                                   "polygon",      "multipoint",        "multilinestring",
                                   "multipolygon", "geometrycollection"};
    const std::string word = Lower(token_);
    return word.starts_with("srid=") || std::ranges::count(kTypes, WithoutDimensions(word)) > 0;
  }

  absl::StatusOr<Geometries> ParseAll() {
    while (!token_.empty()) {
      if (Lower(token_).starts_with("srid=")) {
        Advance();
      } else {
        SKULK_RETURN_IF_ERROR(ParseGeometry(0));
      }
      if (!Accept(";")) Accept(",");
    }
    return std::move(found_);
  }

 private:
  using Item = absl::FunctionRef<absl::Status()>;

  static std::string_view WithoutDimensions(std::string_view word) {
    if (word.ends_with('m')) word.remove_suffix(1);
    if (word.ends_with('z')) word.remove_suffix(1);
    return word;
  }

  static bool IsPunctuation(char c) { return c == '(' || c == ')' || c == ',' || c == ';'; }
  static bool IsBlank(char c) { return absl::ascii_isspace(c) || c == '"'; }

  void Advance() {
    size_t start = end_;
    while (start < text_.size() && (IsBlank(text_[start]) || text_[start] == '#')) {
      start = text_[start] == '#' ? std::min(text_.find('\n', start), text_.size()) : start + 1;
    }
    end_ = start;
    if (end_ < text_.size() && IsPunctuation(text_[end_])) {
      ++end_;
    } else {
      while (end_ < text_.size() && !IsPunctuation(text_[end_]) && !IsBlank(text_[end_])) ++end_;
    }
    token_ = text_.substr(start, end_ - start);
  }

  bool Accept(std::string_view token) {
    if (token_.size() != token.size() || Lower(token_) != token) return false;
    Advance();
    return true;
  }

  absl::Status Expected(std::string_view what) const {
    if (token_.empty()) {
      return InvalidArgument("line {}: expected {}, but the file ends; is it cut short?",
                             LineAt(text_, text_.find_last_not_of(" \t\n")), what);
    }
    return InvalidArgument("line {}: expected {}, but found {}", LineAt(text_, end_ - 1), what,
                           Quoted(token_));
  }

  absl::Status ParseList(Item item) {
    if (Accept("empty")) return absl::OkStatus();
    if (!Accept("(")) return Expected("\"(\"");
    do {
      SKULK_RETURN_IF_ERROR(item());
    } while (Accept(","));
    return Accept(")") ? absl::OkStatus() : Expected("\",\" or \")\"");
  }

  absl::Status ParsePoint(Polyline& points) {
    std::array<double, 4> numbers = {};
    size_t count = 0;
    // The first point sets the count for the rest, so a lost comma cannot pass for a z and an m.
    const size_t most = dimensions_ == 0 ? 3 : dimensions_;
    for (; count < most; ++count, Advance()) {
      const std::optional<double> number = ParseNumber(token_);
      if (!number) break;
      numbers[count] = *number;
    }
    if (count < std::max<size_t>(dimensions_, 2)) {
      return Expected(count == 1 && token_ == "," ? "a y coordinate (decimals take a point)"
                                                  : "a finite number");
    }
    dimensions_ = count;
    points.push_back({numbers[0], numbers[1]});
    return CheckVertexCount(++vertex_count_);
  }

  absl::Status ParsePoints(Polyline& points) {
    return ParseList([&] { return ParsePoint(points); });
  }

  absl::Status ParseLine() {
    Polyline line;
    SKULK_RETURN_IF_ERROR(ParsePoints(line));
    if (!line.empty()) found_.lines.push_back(std::move(line));
    return absl::OkStatus();
  }

  absl::Status ParsePolygon() {
    Polygon polygon;
    SKULK_RETURN_IF_ERROR(ParseList([&] {
      return ParsePoints(polygon.outline.empty() ? polygon.outline : polygon.holes.emplace_back());
    }));
    std::erase(polygon.holes, Ring());
    if (!polygon.outline.empty()) found_.polygons.push_back(std::move(polygon));
    return absl::OkStatus();
  }

  absl::Status ParseGeometry(int depth) {
    constexpr int kDeepest = 16;
    if (!StartsWithGeometry() || Lower(token_).starts_with("srid=") || depth > kDeepest) {
      return Expected("a geometry such as POLYGON or LINESTRING");
    }
    const std::string word = Lower(token_);
    const std::string_view type = WithoutDimensions(word);
    Advance();
    size_t extra = word.size() - type.size();
    if (Accept("z") || Accept("m")) extra = 1;
    if (Accept("zm")) extra = 2;
    dimensions_ = extra == 0 ? 0 : 2 + extra;

    if (type == "point") return ParsePoints(found_.points);
    if (type == "linestring" || type == "linearring") return ParseLine();
    if (type == "polygon") return ParsePolygon();
    if (type == "multilinestring") return ParseList([&] { return ParseLine(); });
    if (type == "multipolygon") return ParseList([&] { return ParsePolygon(); });
    if (type == "geometrycollection") return ParseList([&] { return ParseGeometry(depth + 1); });
    return ParseList(
        [&] { return token_ == "(" ? ParsePoints(found_.points) : ParsePoint(found_.points); });
  }

  std::string_view text_;
  std::string_view token_;  // Empty at the end.
  size_t end_ = 0;          // Of the token.
  size_t dimensions_ = 0;
  int64_t vertex_count_ = 0;
  Geometries found_;
};

}  // namespace

bool LooksLikeWkt(std::string_view text) { return Parser(text).StartsWithGeometry(); }

absl::StatusOr<LevelDefinition> ReadWktLevel(std::string_view text) {
  SKULK_ASSIGN_OR_RETURN(Geometries found, Parser(text).ParseAll());
  if (found.polygons.empty() && found.lines.size() < 2) {
    return InvalidArgument("there is no POLYGON to be the floor; is this a route, not a level?");
  }
  LevelDefinition level;
  level.floors = std::move(found.polygons);
  // Among several polygons the rings stay holes, so that one may be an island within another.
  if (level.floors.size() == 1) {
    for (Ring& ring : std::exchange(level.floors[0].holes, {})) {
      level.barriers.push_back({Polygon{std::move(ring)}});
    }
  }
  for (Polyline& line : found.lines) level.barriers.push_back({std::move(line)});
  for (const Point point : found.points) {
    level.points[fmt::format("point{}", level.points.size() + 1)] = point;
  }
  return level;
}

absl::StatusOr<std::vector<Polygon>> ReadWktRegion(std::string_view text) {
  SKULK_ASSIGN_OR_RETURN(Geometries found, Parser(text).ParseAll());
  if (found.polygons.empty() || !found.lines.empty() || !found.points.empty()) {
    return InvalidArgument("a region is one POLYGON or more, and nothing else");
  }
  return std::move(found.polygons);
}

absl::StatusOr<Polyline> ReadWktRoute(std::string_view text) {
  SKULK_ASSIGN_OR_RETURN(Geometries found, Parser(text).ParseAll());
  if (!found.points.empty()) found.lines.push_back(std::move(found.points));
  if (found.lines.size() != 1 || !found.polygons.empty()) {
    return InvalidArgument("a route is one LINESTRING, but the file has {} lines and {} polygons",
                           found.lines.size(), found.polygons.size());
  }
  return std::move(found.lines[0]);
}

}  // namespace skulk
