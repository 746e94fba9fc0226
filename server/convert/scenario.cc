#include "server/convert/scenario.h"

#include "core/base/numbers.h"
#include "core/base/status.h"
#include "server/convert/enums.h"

namespace skulk {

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

Scenario FromProto(const v1::Scenario& scenario) {
  Scenario out{.switches = {scenario.switches().begin(), scenario.switches().end()}};
  if (scenario.has_step_seconds()) out.step_seconds = scenario.step_seconds();
  for (const v1::Patrol& given : scenario.patrols()) {
    Patrol& patrol = out.patrols.emplace_back();
    if (given.has_route_name()) {
      patrol.route = given.route_name();
    } else {
      patrol.route = FromProto(given.route().points());
    }
    if (given.has_speed()) patrol.speed = given.speed();
    patrol.headings.assign(given.headings().begin(), given.headings().end());
    patrol.cone = FromProto(given.cone());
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
