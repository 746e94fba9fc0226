// Those who share a map, and what they learn at one tick.
#pragma once

#include "core/seeking/look.h"

namespace skulk {

class Squad {
 public:
  // A scent of a target that is out of sight.
  struct Lead {
    const Scent* scent;
    std::optional<uint32_t> target;
    Belief belief;
  };

  // Brings the memory up to date with what the members see and hear. All must outlive it.
  Squad(const Briefing& briefing, std::vector<const BriefedSeeker*> members, const Parcels& parcels,
        SquadMemory& memory);
  Squad(const Squad&) = delete;
  Squad& operator=(const Squad&) = delete;

  static bool KnowsMap(std::span<const BriefedSeeker* const> members);
  // The most scents that they can have.
  static int64_t RoomForScents(std::span<const BriefedSeeker* const> members);

  std::span<const BriefedSeeker* const> members() const { return members_; }
  const Sketch& sketch() const { return sketch_; }
  // The targets that any of them has noticed.
  std::span<const uint32_t> in_sight() const { return in_sight_; }
  std::span<const Lead> leads() const { return leads_; }

  // As the sketch gives it.
  std::span<const float> Trust() {
    if (trust_.empty()) trust_ = sketch_.Trust();
    return trust_;
  }
  bool IsSwept(uint32_t parcel) const { return memory_.swept[parcel] != 0; }
  void MarkSwept(uint32_t parcel) { memory_.swept[parcel] = 1; }
  // For the parcels that pass the test, but for those in view.
  void BeginRound(absl::FunctionRef<bool(uint32_t)> includes);

 private:
  struct Entry {
    Scent scent;
    std::optional<uint32_t> target;
    std::optional<Belief> belief;
  };

  const Marks& Learn();
  void Mark(Marks& marks, float share);
  std::span<const Sighted> LookOf(size_t member, Stance stance);
  bool Seeks(uint32_t target) const;
  void Recall();
  void Notice();
  void Spread(Entry& entry);
  void Hear(const Evidence& evidence);
  Entry* EntryFor(const Evidence& evidence);
  Entry* Add(std::optional<uint32_t> target);
  void Clear(Entry& entry);

  const Briefing& briefing_;
  std::vector<const BriefedSeeker*> members_;
  const Parcels& parcels_;
  SquadMemory& memory_;
  std::vector<std::array<std::optional<std::vector<Sighted>>, 2>> looks_;  // By stance.
  Sketch sketch_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> in_sight_;
  std::vector<Lead> leads_;
  std::vector<float> trust_;
};

}  // namespace skulk
