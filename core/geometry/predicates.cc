#include "core/geometry/predicates.h"

#include <CGAL/Gmpq.h>
#include <CGAL/Mpzf.h>
#include <mpfr.h>

namespace skulk {
namespace {

using Exact = CGAL::Mpzf;

int SignOf(double value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

// Knuth's error-free sum, asked only whether there is an error.
bool SubtractsExactly(double a, double b) {
  const double difference = a - b;
  const double b_part = a - difference;
  return (a - (difference + b_part)) + (b_part - b) == 0;
}

bool DirectionIsExact(const Segment& segment) {
  return SubtractsExactly(segment.to.x, segment.from.x) &&
         SubtractsExactly(segment.to.y, segment.from.y);
}

template <typename Number>
Number CrossOf(const Segment& a, const Segment& b) {
  return (Number(a.to.x) - Number(a.from.x)) * (Number(b.to.y) - Number(b.from.y)) -
         (Number(a.to.y) - Number(a.from.y)) * (Number(b.to.x) - Number(b.from.x));
}

double NearestDouble(const CGAL::Gmpq& value) {
  MPFR_DECL_INIT(rounded, std::numeric_limits<double>::digits);
  mpfr_set_q(rounded, value.mpq(), MPFR_RNDN);
  return mpfr_get_d(rounded, MPFR_RNDN);
}

}  // namespace

int ExactTurn(const Segment& a, const Segment& b) {
  const Point u = a.Direction();
  const Point v = b.Direction();
  if (((u.x == 0 || v.y == 0) && (u.y == 0 || v.x == 0)) || a == b) return 0;
  // Tile maps tie all the time, and their differences are exact: then two products decide.
  const double first = u.x * v.y;
  const double second = u.y * v.x;
  if (std::abs(first) > kUnderflow && DirectionIsExact(a) && DirectionIsExact(b)) {
    if (first != second) return SignOf(first - second);
    return SignOf(std::fma(u.x, v.y, -first) - std::fma(u.y, v.x, -second));
  }
  return CGAL::sign(CrossOf<Exact>(a, b));
}

bool ComeWithin(const Segment& a, const Segment& b, double radius) {
  if (radius > 0) {
    const double limit = radius * radius;
    if (SquaredDistance(a, b.from) <= limit || SquaredDistance(a, b.to) <= limit ||
        SquaredDistance(b, a.from) <= limit || SquaredDistance(b, a.to) <= limit) {
      return true;
    }
  }
  return Touch(a, b);
}

bool IsWithinRange(Point a, Point b, double range) {
  if (range == kInfinity) return true;
  const double limit = range * range;
  const double excess = SquaredLength(b - a) - limit;
  if (std::abs(excess) > 1e-15 * limit + kUnderflow) return excess < 0;
  const Exact dx = Exact(b.x) - Exact(a.x);
  const Exact dy = Exact(b.y) - Exact(a.y);
  return dx * dx + dy * dy <= Exact(range) * Exact(range);
}

Point RoundedIntersection(Segment line, Point origin, Segment direction) {
  using CGAL::Gmpq;
  const Gmpq along = CrossOf<Gmpq>({line.from, origin}, direction) / CrossOf<Gmpq>(line, direction);
  const auto interpolate = [&](double from, double to) {
    return NearestDouble(Gmpq(from) + along * (Gmpq(to) - Gmpq(from)));
  };
  return {interpolate(line.from.x, line.to.x), interpolate(line.from.y, line.to.y)};
}

}  // namespace skulk
