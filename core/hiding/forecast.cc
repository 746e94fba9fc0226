#include "core/hiding/forecast.h"

#include <array>

#include "core/navigation/prediction.h"
#include "core/sight/view.h"

namespace skulk {
namespace {

// That at each move everyone keeps their course, and the doors stay as they are.
constexpr float kChanceOfNoChange = 0.85;
// A table's value is about this or more wherever the observer does not yet see the node.
constexpr float kValueOfUnseen = 0.05;

// One observer along its course, and how each node fares against it.
class Passerby {
 public:
  Passerby(const Scene& scene, const Threat& threat, double move_seconds) : table_(threat.table) {
    course_.fill(threat.observer);
    for (int move = 1; move <= kForecastMoves; ++move) {
      const Observer& before = course_[move - 1];
      course_[move].position =
          PredictPosition(scene, before.position, before.velocity, move_seconds);
      course_[move].heading = before.heading + before.turn_rate * move_seconds;
    }
  }

  // The moves must come in order, from the last.
  void GoTo(int move, Viewer& viewer) {
    const Observer& observer = course_[move];
    if (move < kForecastMoves && observer.position == course_[move + 1].position &&
        observer.heading == course_[move + 1].heading) {
      return;
    }
    values_ = table_->ValuesAgainst(observer, viewer.scene());
    cover_.resize(values_.size());
    std::ranges::transform(values_, cover_.begin(),
                           [](float value) { return std::min(value / kValueOfUnseen, 1.0F); });
    if (!DiffersFromTables(viewer.scene())) return;
    const View view(viewer, observer);
    const std::vector<Point>& nodes = table_->hider_nodes().nodes();
    for (size_t node = 0; node < nodes.size(); ++node) {
      if (cover_[node] < 1 && !view.Contains(nodes[node])) cover_[node] = 1;
    }
  }

  std::span<const float> values() const { return values_; }
  // About the chance of being unseen at this move.
  std::span<const float> cover() const { return cover_; }

 private:
  const ValueTable* table_;
  std::array<Observer, kForecastMoves + 1> course_;
  std::vector<float> values_;
  std::vector<float> cover_;
};

void MultiplyBy(std::span<const float> factors, std::vector<float>& products) {
  std::ranges::transform(products, factors, products.begin(), std::multiplies());
}

std::vector<float> BestAfterOneMove(const Links& links, std::span<const ValueTable::Link> gates,
                                    std::span<const float> values) {
  std::vector<float> best(values.size());
  for (size_t node = 0; node < links.size(); ++node) {
    float most = 0;
    for (const uint16_t link : links[node]) most = std::max(most, values[link]);
    best[node] = most;
  }
  for (const auto& [from, to] : gates) best[from] = std::max(best[from], values[to]);
  return best;
}

}  // namespace

bool DiffersFromTables(const Scene& scene) {
  return !scene.temporary().empty() || std::ranges::count(scene.switches_on(), true) > 0;
}

std::vector<float> Forecast(Viewer& viewer, std::span<const Threat> threats, double move_seconds) {
  const ValueTable& table = *threats.front().table;
  const std::vector<ValueTable::Link> gates = table.GatesOpenIn(viewer.scene());
  std::vector<Passerby> passersby;
  for (const Threat& threat : threats) passersby.emplace_back(viewer.scene(), threat, move_seconds);

  std::vector<float> later;
  for (int move = kForecastMoves; move >= 0; --move) {
    std::vector<float> values(table.hider_nodes().nodes().size(), 1);
    for (Passerby& each : passersby) {
      each.GoTo(move, viewer);
      MultiplyBy(each.values(), values);
    }
    if (move < kForecastMoves) {
      std::vector<float> unchanged = BestAfterOneMove(table.sure_links(), gates, later);
      for (const Passerby& each : passersby) MultiplyBy(each.cover(), unchanged);
      for (size_t node = 0; node < values.size(); ++node) {
        values[node] += kChanceOfNoChange * (unchanged[node] - values[node]);
      }
    }
    later = std::move(values);
  }
  return later;
}

}  // namespace skulk
