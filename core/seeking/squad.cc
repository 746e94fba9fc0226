#include "core/seeking/squad.h"

#include <absl/container/flat_hash_set.h>

#include "core/seeking/limits.h"

namespace skulk {

Squad::Squad(const Briefing& briefing, std::vector<const BriefedSeeker*> members,
             const Parcels& parcels, SquadMemory& memory)
    : briefing_(briefing),
      members_(std::move(members)),
      parcels_(parcels),
      memory_(memory),
      looks_(members_.size()),
      sketch_(parcels, briefing.scene, Learn()) {
  memory_.swept.resize(sketch_.size());
  Recall();
  Notice();
  for (Entry& entry : entries_) Spread(entry);
  for (const Evidence& evidence : briefing.settings.evidence) Hear(evidence);
  Mark(memory_.swept, 1);

  double patience = 0;
  for (const BriefedSeeker* member : members_) {
    patience = std::max(patience, member->traits->give_up_seconds);
  }
  memory_.scents.reserve(entries_.size());
  for (Entry& entry : entries_) {
    if (briefing.time - entry.scent.last_time > patience) continue;
    Scent& scent = memory_.scents.emplace_back(std::move(entry.scent));
    if (!entry.belief) continue;
    Clear(entry);
    scent.shares = entry.belief->Packed();
    leads_.push_back({&scent, entry.target, *std::move(entry.belief)});
  }
}

bool Squad::KnowsMap(std::span<const BriefedSeeker* const> members) {
  return std::ranges::any_of(members,
                             [](const BriefedSeeker* each) { return each->traits->knows_map; });
}

int64_t Squad::RoomForScents(std::span<const BriefedSeeker* const> members) {
  absl::flat_hash_set<uint32_t> targets;
  for (const BriefedSeeker* member : members) {
    for (const Sighting& sighting : member->sightings) targets.insert(sighting.target);
  }
  return std::clamp<int64_t>(std::ssize(targets), 1, kMaxScents);
}

void Squad::BeginRound(absl::FunctionRef<bool(uint32_t)> includes) {
  for (uint32_t parcel = 0; parcel < sketch_.size(); ++parcel) {
    if (includes(parcel)) memory_.swept[parcel] = 0;
  }
  Mark(memory_.swept, 1);
}

const Marks& Squad::Learn() {
  memory_.known.resize(KnowsMap(members_) ? 0 : parcels_.size());
  if (!memory_.known.empty()) Mark(memory_.known, 0);
  return memory_.known;
}

// What is stood on, and what at least that share of is seen. All of a parcel counts as seen only if
// someone on it could have been noticed.
void Squad::Mark(Marks& marks, float share) {
  for (size_t member = 0; member < members_.size(); ++member) {
    const std::span<const Sighted> look = LookOf(member, Stance::kStanding);
    std::vector<Belief::Miss> misses;
    if (share == 1 && members_[member]->traits->notices_gradually) {
      misses = MissesOf(look, *members_[member], 1, parcels_, briefing_);
    }
    for (size_t i = 0; i < look.size(); ++i) {
      const bool is_seen = look[i].share >= share && (misses.empty() || misses[i].chance < 1);
      if (is_seen && look[i].parcel < marks.size()) marks[look[i].parcel] = 1;
    }
    marks[parcels_.FloorNear(members_[member]->footing)] = 1;
  }
}

std::span<const Sighted> Squad::LookOf(size_t member, Stance stance) {
  std::optional<std::vector<Sighted>>& look = looks_[member][static_cast<size_t>(stance)];
  if (!look) {
    Viewer viewer(briefing_.map, briefing_.scene, stance);
    look = ParcelsIn(View(viewer, members_[member]->eye), parcels_);
  }
  return *look;
}

bool Squad::Seeks(uint32_t target) const {
  return std::ranges::any_of(
      members_, [&](const BriefedSeeker* member) { return member->SightingOf(target) != nullptr; });
}

// The scent of a target that has left the match is dropped.
void Squad::Recall() {
  const std::vector<BriefedTarget>& targets = briefing_.targets;
  for (Scent& scent : std::exchange(memory_.scents, {})) {
    if (std::ssize(entries_) == RoomForScents(members_)) break;
    const uint32_t target =
        std::ranges::find(targets, scent.target, &BriefedTarget::key) - targets.begin();
    if (scent.target == Scent::kStranger) {
      entries_.push_back({std::move(scent)});
    } else if (Seeks(target)) {
      entries_.push_back({std::move(scent), target});
    }
  }
}

void Squad::Notice() {
  const auto entry_of = [&](uint32_t target) {
    const auto found = std::ranges::find(entries_, target, &Entry::target);
    return found == entries_.end() ? nullptr : &*found;
  };
  for (const BriefedSeeker* member : members_) {
    for (const auto& [target, visibility, is_sensed, awareness] : member->sightings) {
      if (!is_sensed || std::ranges::count(in_sight_, target) > 0) continue;
      const Entry* entry = entry_of(target);
      const bool is_held = entry != nullptr && entry->scent.IsInSight();
      if (is_held || awareness >= member->traits->alert_at) in_sight_.push_back(target);
    }
  }
  for (const uint32_t target : in_sight_) {
    Entry* entry = entry_of(target);
    if (entry == nullptr) {
      // The stranger is taken to have been this one.
      std::erase_if(entries_, [](const Entry& each) { return !each.target; });
      entry = Add(target);
    }
    if (entry == nullptr) continue;
    const BriefedTarget& seen = briefing_.targets[target];
    entry->scent = {seen.key, {seen.position, 0}, briefing_.time};
  }
}

// In place of the oldest if need be. Null if all are in sight.
Squad::Entry* Squad::Add(std::optional<uint32_t> target) {
  const Entry added = {{target ? briefing_.targets[*target].key : Scent::kStranger}, target};
  if (std::ssize(entries_) < RoomForScents(members_)) return &entries_.emplace_back(added);
  const auto rank = [&](const Entry& entry) {
    return std::pair(std::ranges::count(in_sight_, entry.target), entry.scent.last_time);
  };
  Entry& oldest = *std::ranges::min_element(entries_, {}, rank);
  return rank(oldest).first > 0 ? nullptr : &(oldest = added);
}

void Squad::Spread(Entry& entry) {
  if (std::ranges::count(in_sight_, entry.target) > 0) return;
  Scent& scent = entry.scent;
  std::optional<double> speed;
  if (entry.target) speed = briefing_.targets[*entry.target].speed;
  double hops = speed.value_or(members_[0]->traits->speed) * briefing_.seconds_since_last /
                parcels_.grid().cell_size;
  if (scent.IsInSight()) {
    // It may have been at the very edge of its parcel.
    ++hops;
    std::ranges::fill(memory_.swept, 0);
  }
  entry.belief.emplace(sketch_, scent.shares, scent.last_place);
  const double total = scent.hops + std::min<double>(hops, kMaxHopsInTick);
  // Forgives rounding, so that short ticks add up to what long ones do.
  const auto last = static_cast<uint32_t>(total + 1e-9);
  for (auto hop = static_cast<uint32_t>(scent.hops); hop < last; ++hop) entry.belief->Hop(hop);
  scent.hops = last % 4 + std::max(total - last, 0.0);
}

void Squad::Hear(const Evidence& evidence) {
  const auto hears = [&](const BriefedSeeker* member) {
    return !evidence.hearers || std::ranges::count(*evidence.hearers, member->key) > 0;
  };
  if (evidence.confidence == 0 || std::ranges::none_of(members_, hears)) return;
  Entry* entry = EntryFor(evidence);
  if (entry == nullptr) return;
  const Belief told(sketch_, evidence.place);
  if (entry->belief) {
    entry->belief->Blend(told, evidence.confidence);
  } else {
    entry->belief = told;
  }
  entry->scent.last_place = evidence.place;
  entry->scent.last_time = briefing_.time;
  for (uint32_t parcel = 0; parcel < sketch_.size(); ++parcel) {
    if (told.shares()[parcel] > 0) memory_.swept[parcel] = 0;
  }
}

// Null if it tells them nothing.
Squad::Entry* Squad::EntryFor(const Evidence& evidence) {
  if (evidence.target) {
    if (!Seeks(*evidence.target) || std::ranges::count(in_sight_, *evidence.target) > 0)
      return nullptr;
    const auto found = std::ranges::find(entries_, evidence.target, &Entry::target);
    return found != entries_.end() ? &*found : Add(evidence.target);
  }
  const auto made_it = [&](uint32_t target) {
    return evidence.place.Holds(briefing_.targets[target].position);
  };
  if (std::ranges::any_of(in_sight_, made_it)) return nullptr;
  Entry* likeliest = nullptr;
  double most = -1;
  for (Entry& entry : entries_) {
    const double share = entry.belief ? entry.belief->ShareWithin(evidence.place) : -1;
    if (share > most) likeliest = &entry;
    most = std::max(most, share);
  }
  if (most > 0) return likeliest;
  const auto stranger =
      std::ranges::find_if(entries_, [](const Entry& each) { return !each.target; });
  if (stranger != entries_.end()) return &*stranger;
  return std::ssize(entries_) < RoomForScents(members_) ? Add(std::nullopt) : likeliest;
}

void Squad::Clear(Entry& entry) {
  const Stance stance = entry.target ? briefing_.targets[*entry.target].stance : Stance::kStanding;
  const Sighting of_stranger;
  std::vector<Belief::Miss> misses;
  for (size_t i = 0; i < members_.size(); ++i) {
    const Sighting* sighting = entry.target ? members_[i]->SightingOf(*entry.target) : &of_stranger;
    if (sighting == nullptr) continue;
    std::ranges::copy(
        MissesOf(LookOf(i, stance), *members_[i], sighting->visibility, parcels_, briefing_),
        std::back_inserter(misses));
  }
  if (entry.belief) entry.belief->Discount(misses);
}

}  // namespace skulk
