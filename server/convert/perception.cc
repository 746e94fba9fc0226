#include "server/convert/perception.h"

#include <absl/container/flat_hash_map.h>

#include <numbers>

#include "server/convert/enums.h"
#include "server/convert/scenario.h"

namespace skulk {
namespace {

absl::StatusOr<Target> Read(const v1::Target& given) {
  SKULK_RETURN_IF_ERROR(CheckLength("id", given.id()));
  SKULK_RETURN_IF_ERROR(CheckLength("team", given.team()));
  if (!given.has_position()) return InvalidArgument("position: give one");
  SKULK_ASSIGN_OR_RETURN(const Stance stance, FromProto(given.stance()));
  Target target = {given.id(), given.team(), FromProto(given.position()), given.radius(), stance};
  if (given.has_speed()) target.speed = given.speed();
  return target;
}

class Roll {
 public:
  explicit Roll(const v1::TickRequest& request) {
    for (int i = 0; i < request.observers_size(); ++i) observers_[request.observers(i).id()] = i;
    for (int i = 0; i < request.targets_size(); ++i) targets_[request.targets(i).id()] = i;
    observers_.erase("");
  }

  absl::StatusOr<Pairing> Find(const v1::Pair& pair) const {
    const auto observer = observers_.find(pair.observer_id());
    if (observer == observers_.end()) {
      return InvalidArgument("observer_id: no observer is {}", Quoted(pair.observer_id()));
    }
    const auto target = targets_.find(pair.target_id());
    if (target == targets_.end()) {
      return InvalidArgument("target_id: no target is {}", Quoted(pair.target_id()));
    }
    return Pairing{observer->second, target->second};
  }

 private:
  absl::flat_hash_map<std::string_view, uint32_t> observers_;
  absl::flat_hash_map<std::string_view, uint32_t> targets_;
};

absl::Status ReadPairs(const v1::TickRequest& request, Tick& tick) {
  const Repeated<v1::Pair>& pairs = request.perception().pairs();
  if (pairs.empty() && request.visibilities().empty()) return absl::OkStatus();
  SKULK_RETURN_IF_ERROR(CheckCount("perception.pairs", pairs.size(), kMaxPairs));
  SKULK_RETURN_IF_ERROR(CheckCount("visibilities", request.visibilities_size(), kMaxPairs));
  const Roll roll(request);
  for (int i = 0; i < pairs.size(); ++i) {
    const absl::StatusOr<Pairing> pair = roll.Find(pairs[i]);
    if (!pair.ok()) return Within(fmt::format("perception.pairs[{}].", i), pair.status());
    tick.perception.pairs.push_back(*pair);
  }
  for (int i = 0; i < request.visibilities_size(); ++i) {
    const absl::StatusOr<Pairing> pair = roll.Find(request.visibilities(i).pair());
    if (!pair.ok()) return Within(fmt::format("visibilities[{}].pair.", i), pair.status());
    tick.visibilities.emplace_back(*pair, request.visibilities(i).visibility());
  }
  return absl::OkStatus();
}

}  // namespace

Attention AttentionOf(const v1::Perception& given) {
  Attention attention;
  if (given.has_max_distance()) attention.max_distance = given.max_distance();
  if (given.has_least_rate()) attention.least_rate = given.least_rate();
  if (given.has_gain()) attention.gain = given.gain();
  if (given.has_decay()) attention.decay = given.decay();
  return attention;
}

absl::Status ReadPerception(const v1::TickRequest& request, Tick& tick) {
  SKULK_RETURN_IF_ERROR(CheckCount("targets", request.targets_size(), kMaxTargets));
  for (int i = 0; i < request.targets_size(); ++i) {
    absl::StatusOr<Target> target = Read(request.targets(i));
    if (!target.ok()) return Within(fmt::format("targets[{}].", i), target.status());
    tick.targets.push_back(*std::move(target));
  }
  tick.perception.attention = AttentionOf(request.perception());
  const auto& factors = request.region_visibility();
  SKULK_RETURN_IF_ERROR(
      CheckCount("region_visibility", request.region_visibility_size(), kMaxNamedFeatures));
  tick.region_visibility = {factors.begin(), factors.end()};
  return ReadPairs(request, tick);
}

void ToProto(std::span<const Notice> notices, const v1::TickRequest& request,
             Repeated<v1::Notice>* out) {
  for (const Notice& notice : notices) {
    v1::Notice& added = *out->Add();
    added.set_observer_id(request.observers(static_cast<int>(notice.pair.observer)).id());
    added.set_target_id(request.targets(static_cast<int>(notice.pair.target)).id());
    added.set_distance(notice.cues.distance);
    added.set_bearing(notice.cues.bearing / std::numbers::pi * 180);
    added.set_sight(notice.cues.sight);
    added.set_rate(notice.rate);
    added.set_awareness(notice.awareness);
  }
}

}  // namespace skulk
