#include "core/hiding/spots.h"

#include <queue>

#include "core/hiding/appraiser.h"
#include "core/hiding/cover.h"

namespace skulk {
namespace {

// A walk of this long halves a spot's score, and a second in sight counts as five.
constexpr double kHalvingSeconds = 8;
constexpr double kWeightOfSeen = 4;
constexpr int kSamplesOfPath = 200;

double ScoreOf(double safety, double seconds, double seen_share) {
  // The tables may not know the door or the crate that hides a spot, so no hidden one is worthless.
  return (0.01 + 0.99 * safety) *
         std::exp2(-seconds * (1 + kWeightOfSeen * seen_share) / kHalvingSeconds);
}

class Surveyor {
 public:
  Surveyor(const SpotQuery& query, const Outlook& outlook, const Hider& hider, Walker& walker,
           Effort& effort)
      : query_(query),
        outlook_(outlook),
        hider_(hider),
        walker_(walker),
        effort_(effort),
        finder_(walker, *hider.confines, hider.position, hider.radius, effort) {}

  double longest() const { return query_.most_seconds * query_.speed; }

  // With the score that a straight, hidden way there would have.
  Spot Glance(Point place) {
    Spot spot{.place = place};
    spot.is_hidden =
        outlook_.exposure->Hides(place, hider_.radius) && walker_.Fits(place, hider_.radius);
    if (!spot.is_hidden) return spot;
    appraiser_.Reset(outlook_.prospects, place, 0);
    spot.safety = appraiser_.ValueAtCentre(*outlook_.scenes.front());
    spot.score = ScoreOf(spot.safety, Distance(hider_.position, place) / query_.speed, 0);
    return spot;
  }

  void FindWay(Spot& spot) {
    spot.score = 0;
    if (!query_.is_allowed(spot.place) || !walker_.Fits(spot.place, hider_.radius)) return;
    std::optional<Polyline> path = finder_.PathWithin(spot.place, longest());
    if (!path) return;
    spot.path = *std::move(path);
    spot.seconds = Length(spot.path) / query_.speed;
    spot.seen_share = SeenShare(spot.path);
    if (spot.is_hidden) spot.score = ScoreOf(spot.safety, spot.seconds, spot.seen_share);
  }

 private:
  double SeenShare(const Polyline& path) {
    const double length = Length(path);
    double seen = 0;
    for (size_t i = 1; i < path.size(); ++i) {
      const Point leg = path[i] - path[i - 1];
      const int samples = 1 + static_cast<int>(kSamplesOfPath * Length(leg) / length);
      effort_.Spend(samples);
      for (int sample = 0; sample < samples; ++sample) {
        const Point point = path[i - 1] + leg * ((sample + 0.5) / samples);
        if (!outlook_.exposure->Hides(point, hider_.radius)) seen += Length(leg) / samples;
      }
    }
    return seen > 0 ? std::min(seen / length, 1.0) : 0;
  }

  const SpotQuery& query_;
  const Outlook& outlook_;
  const Hider& hider_;
  Walker& walker_;
  Effort& effort_;
  PathFinder finder_;
  Appraiser appraiser_;
};

std::vector<Spot> RankCandidates(const SpotQuery& query, Surveyor& surveyor) {
  std::vector<Spot> spots;
  for (const Point candidate : query.candidates) {
    spots.push_back(surveyor.Glance(candidate));
    spots.back().candidate = spots.size() - 1;
    surveyor.FindWay(spots.back());
  }
  std::ranges::stable_sort(spots, std::greater(), &Spot::score);
  spots.resize(std::min<size_t>(spots.size(), query.count));
  return spots;
}

// Finding the way can only lower a score, so most places never need one.
std::vector<Spot> PickBest(const SpotQuery& query, std::span<const Point> places,
                           Surveyor& surveyor) {
  std::vector<Spot> spots;
  std::priority_queue<std::pair<double, int>> ranking;
  for (const Point place : places) {
    spots.push_back(surveyor.Glance(place));
    ranking.emplace(spots.back().score, 1 - std::ssize(spots));
  }
  std::vector<Spot> best;
  while (!ranking.empty() && ranking.top().first > 0 && std::ssize(best) < query.count) {
    const int order = ranking.top().second;
    ranking.pop();
    Spot& spot = spots[-order];
    const auto is_near = [&](const Spot& other) {
      return other.place == spot.place || Distance(other.place, spot.place) < query.separation;
    };
    if (std::ranges::any_of(best, is_near)) continue;
    if (spot.path.empty()) {
      surveyor.FindWay(spot);
      ranking.emplace(spot.score, order);
    } else {
      best.push_back(std::move(spot));
    }
  }
  return best;
}

}  // namespace

std::vector<Spot> FindSpots(const SpotQuery& query, const Outlook& outlook, const Hider& hider,
                            Walker& walker, Effort& effort) {
  Surveyor surveyor(query, outlook, hider, walker, effort);
  if (!query.candidates.empty()) return RankCandidates(query, surveyor);

  Polyline places = {hider.position};
  // It may be too small to hold a node.
  if (const auto nearest = PathToCover(walker, *outlook.exposure, hider, effort)) {
    places.push_back(nearest->back());
  }
  if (!outlook.prospects.empty()) {
    const Roadmap& roadmap = outlook.prospects.front().table->hider_nodes();
    roadmap.ForEachWithin(hider.position, surveyor.longest(), [&](uint32_t node) {
      // Its table may be for a slightly smaller body.
      const Point place = roadmap.nodes()[node];
      places.push_back(
          walker.Fits(place, hider.radius)
              ? place
              : walker.NearestFit(place, hider.radius, hider.radius / 2).value_or(place));
    });
  }
  return PickBest(query, places, surveyor);
}

}  // namespace skulk
