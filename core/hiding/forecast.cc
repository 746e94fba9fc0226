#include "core/hiding/forecast.h"

#include "core/navigation/prediction.h"
#include "core/sight/view.h"

namespace skulk {
namespace {

// That at each move everyone keeps their course, and the doors stay as they are.
constexpr float kChanceOfNoChange = 0.85;
// A table's value is about this or more wherever the observer does not yet see the node.
constexpr float kValueOfUnseen = 0.05;
// Each takes up to 224 kB.
constexpr size_t kMostPassagesKept = 256;

void MultiplyBy(std::span<const float> factors, std::vector<float>& products) {
  std::ranges::transform(products, factors, products.begin(), std::multiplies());
}

float BestOf(std::span<const uint16_t> links, std::span<const float> values) {
  float best = 0;
  for (const uint16_t link : links) best = std::max(best, values[link]);
  return best;
}

}  // namespace

bool DiffersFromTables(const Scene& scene) {
  return !scene.temporary().empty() || std::ranges::count(scene.switches_on(), true) > 0;
}

std::vector<float> Forecaster::Forecast(std::span<const Threat> threats, double move_seconds,
                                        Stance stance) {
  if (passages_.size() > kMostPassagesKept) passages_.clear();
  std::vector<const Passage*> passages;
  for (const Threat& threat : threats) passages.push_back(&PassageOf(threat, move_seconds, stance));

  const ValueTable& table = *threats.front().table;
  std::vector<float> later;
  for (int move = kForecastMoves; move >= 0; --move) {
    std::vector<float> values(table.hider_nodes().nodes().size(), 1);
    for (const Passage* passage : passages) MultiplyBy((*passage)[move].values, values);
    if (move < kForecastMoves) {
      std::vector<float> unchanged = BestAfterOneMove(table, later);
      for (const Passage* passage : passages) MultiplyBy((*passage)[move].cover, unchanged);
      for (size_t node = 0; node < values.size(); ++node) {
        values[node] += kChanceOfNoChange * (unchanged[node] - values[node]);
      }
    }
    later = std::move(values);
  }
  return later;
}

const Forecaster::Passage& Forecaster::PassageOf(const Threat& threat, double move_seconds,
                                                 Stance stance) {
  const auto [entry, is_new] =
      passages_.try_emplace({threat.table, threat.observer, move_seconds, stance});
  Passage& passage = entry->second;
  if (!is_new) return passage;
  Observer observer = observers_[threat.observer];
  passage[0] = MomentOf(*threat.table, observer, stance);
  for (int move = 1; move <= kForecastMoves; ++move) {
    const Point before = observer.position;
    observer.position = PredictPosition(scene_, before, observer.velocity, move_seconds);
    observer.heading += observer.turn_rate * move_seconds;
    const bool is_still = observer.position == before && observer.turn_rate == 0;
    passage[move] = is_still ? passage[move - 1] : MomentOf(*threat.table, observer, stance);
  }
  return passage;
}

Forecaster::Moment Forecaster::MomentOf(const ValueTable& table, const Observer& observer,
                                        Stance stance) const {
  Moment moment{.values = table.ValuesAgainst(observer, scene_)};
  moment.cover = moment.values;
  for (float& cover : moment.cover) cover = std::min(cover / kValueOfUnseen, 1.0F);
  if (!DiffersFromTables(scene_)) return moment;
  Viewer viewer(map_, scene_, stance);
  const View view(viewer, observer);
  const std::vector<Point>& nodes = table.hider_nodes().nodes();
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (moment.cover[node] < 1 && !view.Contains(nodes[node])) moment.cover[node] = 1;
  }
  return moment;
}

std::vector<float> Forecaster::BestAfterOneMove(const ValueTable& table,
                                                std::span<const float> values) {
  const auto [entry, is_new] = links_left_.try_emplace(&table);
  if (is_new) entry->second = table.LinksLeftIn(scene_);
  std::vector<float> best(values.size());
  for (size_t node = 0; node < best.size(); ++node)
    best[node] = BestOf(table.links()[node], values);
  for (const auto& [node, links] : entry->second) best[node] = BestOf(links, values);
  return best;
}

}  // namespace skulk
