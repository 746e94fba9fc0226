#include "server/report/page/traits.h"

#include <fmt/format.h>

#include "server/convert/analysis.h"

namespace skulk::page {
namespace {

// The settings that are given, as "name value" with a comma between.
class Traits {
 public:
  Traits& Add(bool is_given, std::string_view words) {
    if (is_given) text_.append(text_.empty() ? "" : ", ").append(words);
    return *this;
  }

  // Unless it is zero or infinite.
  Traits& AddNumber(std::string_view name, double value, std::string_view unit = "") {
    if (value == 0 || std::isinf(value)) return *this;
    return Add(true, fmt::format("{} {:.4g}{}", name, value, unit));
  }

  Traits& AddTeam(const std::string& team) { return Add(!team.empty(), "team " + team); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace

std::string TraitsOf(const Npc& npc) {
  Traits traits;
  traits.Add(true, NameOf(ToProto(npc.strategy))).AddTeam(npc.team);
  traits.AddNumber("speed", npc.speed).AddNumber("radius", npc.radius);
  traits.Add(npc.stance == Stance::kCrouching, "crouching");
  traits.AddNumber("reaction delay", npc.reaction_delay, " s");
  traits.AddNumber("keeps apart by", npc.keep_apart).AddNumber("leash", npc.leash.radius);
  for (const std::string& name : npc.forbidden_regions) traits.Add(true, "keeps out of " + name);
  return traits.text();
}

std::string TraitsOf(const TickObserver& observer) {
  Traits traits;
  traits.AddTeam(observer.team).AddNumber("field of view", observer.cone.field_of_view, "°");
  traits.AddNumber("range", observer.cone.range).AddNumber("pace", observer.pace.value_or(0));
  traits.AddNumber("data late by", observer.age, " s");
  if (!observer.seeker) return traits.text();
  const Seeker& seeker = *observer.seeker;
  traits.AddNumber("speed", seeker.speed).AddNumber("radius", seeker.radius);
  traits.AddNumber("leash", seeker.leash.radius);
  traits.AddNumber("gives up after", seeker.give_up_seconds, " s");
  traits.Add(seeker.knows_map, "knows the map").Add(seeker.keeps_own_map, "keeps its own map");
  return traits.Add(seeker.notices_gradually, "notices gradually").text();
}

std::string TraitsOf(const Target& target) {
  Traits traits;
  traits.AddTeam(target.team).AddNumber("radius", target.radius);
  traits.AddNumber("thought to have speed", target.speed.value_or(0));
  return traits.Add(target.stance == Stance::kCrouching, "crouching").text();
}

}  // namespace skulk::page
