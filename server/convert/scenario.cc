#include "server/convert/scenario.h"

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "server/convert/enums.h"

namespace skulk {
namespace {

static_assert(static_cast<int>(Loop::kBackAndForth) == v1::LOOP_BACK_AND_FORTH);

Patrol PatrolOf(const v1::Patrol& given) {
  Patrol patrol = {.route = FromProto(given.route().points()),
                   .headings = {given.headings().begin(), given.headings().end()},
                   .cone = FromProto(given.cone()),
                   .loop = static_cast<Loop>(given.loop()),
                   .delay = given.delay()};
  if (given.has_route_name()) patrol.route = given.route_name();
  if (given.has_speed()) patrol.speed = given.speed();
  if (given.has_point_seconds()) patrol.point_seconds = given.point_seconds();
  for (const v1::Pause& pause : given.pauses()) {
    patrol.pauses.push_back({pause.point(), pause.seconds()});
    if (pause.has_heading()) patrol.pauses.back().heading = pause.heading();
  }
  return patrol;
}

}  // namespace

Cone FromProto(const v1::Cone& given) {
  Cone cone;
  if (given.has_field_of_view()) cone.field_of_view = given.field_of_view();
  if (given.has_range()) cone.range = given.range();
  return cone;
}

absl::StatusOr<Stance> FromProto(v1::Stance stance) {
  if (!v1::Stance_IsValid(stance)) {
    return UnknownValue("stance", stance);
  }
  return stance == v1::STANCE_CROUCHING ? Stance::kCrouching : Stance::kStanding;
}

absl::StatusOr<Observer> FromProto(const v1::Observer& observer) {
  if (!observer.has_position()) return InvalidArgument("position: give one");
  const Observer out = {FromProto(observer.position()), observer.heading(),
                        FromProto(observer.cone())};
  SKULK_RETURN_IF_ERROR(CheckPoint("position", out.position));
  SKULK_RETURN_IF_ERROR(CheckFinite("heading", out.heading));
  SKULK_RETURN_IF_ERROR(Within("cone.", Validate(out.cone)));
  return out;
}

absl::StatusOr<Scenario> FromProto(const v1::Scenario& scenario) {
  Scenario out{.switches = {scenario.switches().begin(), scenario.switches().end()}};
  if (scenario.has_step_seconds()) out.step_seconds = scenario.step_seconds();
  if (scenario.has_duration()) out.duration = scenario.duration();
  for (const v1::Patrol& patrol : scenario.patrols()) {
    if (!v1::Loop_IsValid(patrol.loop())) {
      return UnknownValue(fmt::format("patrols[{}].loop", out.patrols.size()), patrol.loop());
    }
    out.patrols.push_back(PatrolOf(patrol));
  }
  for (const v1::SwitchEvent& event : scenario.events()) {
    out.events.push_back({event.time(), event.key(), event.on()});
  }
  return out;
}

void ToProto(const Observer& observer, v1::Observer* out) {
  ToProto(observer.position, out->mutable_position());
  out->set_heading(observer.heading);
  if (!observer.SeesAllRound()) out->mutable_cone()->set_field_of_view(observer.cone.field_of_view);
  if (observer.cone.range != kInfinity) out->mutable_cone()->set_range(observer.cone.range);
}

}  // namespace skulk
