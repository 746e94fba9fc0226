#include "core/hiding/lookout.h"

#include "core/base/status.h"
#include "core/navigation/prediction.h"

namespace skulk {
namespace {

// Nobody keeps a course for longer, however slowly a hider crosses between its nodes.
constexpr double kLongestMoveSeconds = 10;

}  // namespace

Lookout::Lookout(const SightMap& map, const Step& step, TableShelf& tables)
    : map_(map),
      scenes_{&step.next},
      seconds_(step.seconds),
      tables_(tables),
      next_(map, step.next, {step.observers.begin(), step.observers.end()}) {
  if (step.now.switches_on() != step.next.switches_on()) scenes_.push_back(&step.now);
}

absl::StatusOr<Outlook> Lookout::OutlookFor(const Asker& asker) {
  Outlook outlook = {&map_, scenes_, asker.stance, &next_.To(asker.known, asker.stance)};
  if (asker.strategy == Strategy::kShadowCentering || asker.strategy == Strategy::kHybrid) {
    outlook.shadow_edges = ShadowEdgesOf(*outlook.exposure);
  } else if (asker.strategy == Strategy::kLookahead) {
    if (seconds_ > 0) outlook.steps_in_stride = std::max(1.0, kStrideSeconds / seconds_);
    outlook.exposure_ahead = &After(kStrideSeconds).To(asker.known, asker.stance);
    SKULK_RETURN_IF_ERROR(AddProspects(asker, outlook));
  }
  return outlook;
}

bool Lookout::AnyMoves(const ObserverSet& some) const {
  const std::span<const Observer> observers = next_.observers();
  for (size_t i = 0; i < observers.size(); ++i) {
    if (some[i] && (observers[i].velocity != Point() || observers[i].turn_rate != 0)) return true;
  }
  return false;
}

ExposureCache& Lookout::After(double seconds) {
  if (seconds <= seconds_) return next_;
  if (const auto known = later_.find(seconds); known != later_.end()) return known->second;
  const Scene& scene = *scenes_.front();
  std::vector<Observer> observers(next_.observers().begin(), next_.observers().end());
  for (Observer& each : observers) {
    each.position = PredictPosition(scene, each.position, each.velocity, seconds - seconds_);
    each.heading += each.turn_rate * (seconds - seconds_);
  }
  return later_.try_emplace(seconds, map_, scene, std::move(observers)).first->second;
}

absl::Status Lookout::AddProspects(const Asker& asker, Outlook& outlook) {
  using Kind = std::pair<TableKey, ObserverSet>;
  absl::InlinedVector<Kind, kMostProspects> kinds;
  const std::span<const Observer> observers = next_.observers();
  for (size_t i = 0; i < observers.size(); ++i) {
    if (!asker.known[i]) continue;
    const TableKey key =
        TableKeyFor(map_.level(), asker.speed, asker.radius, asker.stance, observers[i]);
    auto* kind = std::ranges::find(kinds, key, &Kind::first);
    if (kind == kinds.end()) {
      kind = kinds.size() < kMostProspects ? &kinds.emplace_back(key, ObserverSet()) : kinds.data();
    }
    kind->second.set(i);
  }
  size_t known = 0;
  for (const Kind& kind : kinds) known += kind.second.count();
  const bool forecasts =
      known <= kMostObserversInForecast && (known > 1 || DiffersFromTables(*scenes_.front()));
  // Tables of one spacing have the same hider nodes, and so can share a forecast.
  absl::InlinedVector<std::pair<double, Foes>, kMostProspects> by_spacing;
  for (const auto& [key, some] : kinds) {
    SKULK_ASSIGN_OR_RETURN(const ValueTable* table, tables_.Get(key));
    if (!forecasts) {
      outlook.prospects.push_back({table, ValuesAgainst(*table, some)});
      continue;
    }
    auto* group = std::ranges::find(by_spacing, key.spacing, &std::pair<double, Foes>::first);
    if (group == by_spacing.end()) group = &by_spacing.emplace_back(key.spacing, Foes());
    group->second.emplace_back(table, some);
  }
  for (const auto& [spacing, foes] : by_spacing) {
    outlook.prospects.push_back({foes.front().first, ForecastAgainst(foes, asker)});
  }
  return absl::OkStatus();
}

std::span<const float> Lookout::ForecastAgainst(const Foes& foes, const Asker& asker) {
  // Rounded to a sixteenth or so, that hiders of like speeds may share the forecast.
  const double move = kSpacingsPerMove * foes.front().first->hider_nodes().spacing();
  int exponent = 0;
  const double fraction = std::frexp(std::min(move / asker.speed, kLongestMoveSeconds), &exponent);
  const double seconds = std::ldexp(std::round(16 * fraction) / 16, exponent);

  const auto [entry, is_new] = forecasts_.try_emplace({foes, seconds, asker.stance});
  if (!is_new) return entry->second;
  const std::span<const Observer> observers = After(kStrideSeconds).observers();
  absl::InlinedVector<Forecaster::Threat, kMostObserversInForecast> threats;
  for (const auto& [table, some] : foes) {
    for (size_t i = 0; i < observers.size(); ++i) {
      if (some[i]) threats.push_back({table, i});
    }
  }
  Forecaster& forecaster =
      forecaster_ ? *forecaster_ : forecaster_.emplace(map_, *scenes_.front(), observers);
  return entry->second = forecaster.Forecast(threats, seconds, asker.stance);
}

std::span<const float> Lookout::ValuesAgainst(const ValueTable& table, const ObserverSet& some) {
  const auto [entry, is_new] = values_.try_emplace({&table, some});
  std::vector<float>& values = entry->second;
  if (!is_new) return values;
  const std::span<const Observer> observers = After(kStrideSeconds).observers();
  for (size_t i = 0; i < observers.size(); ++i) {
    if (!some[i]) continue;
    if (some.count() == 1) return values = table.ValuesAgainst(observers[i], *scenes_.front());
    // Observers are taken to choose their ways independently.
    const std::span<const float> against_one = ValuesAgainst(table, ObserverSet().set(i));
    values.resize(against_one.size(), 1);
    std::ranges::transform(values, against_one, values.begin(), std::multiplies());
  }
  return values;
}

std::span<const Segment> Lookout::ShadowEdgesOf(const Exposure& exposure) {
  const auto [entry, is_new] = shadow_edges_.try_emplace(&exposure);
  if (!is_new) return entry->second;
  for (const auto& outline : exposure.outlines()) {
    for (const BoundaryPiece& piece : FlattenedBoundary(outline->view, 1e-3)) {
      if (piece.kind != BoundaryPiece::Kind::kWall) entry->second.push_back(piece.ends.Reversed());
    }
  }
  return entry->second;
}

}  // namespace skulk
