#include "tests/fuzz/match_token.h"

#include <zlib.h>

#include "core/formats/level_json.h"
#include "core/match/play.h"
#include "server/matches/token.h"
#include "skulk/storage/v1/match_token.pb.h"
#include "tests/fuzz/promises.h"
#include "tests/reference/kept_tables.h"

namespace skulk {
namespace {

constexpr MatchName kMatch = {"level", "match"};
constexpr std::string_view kHall = R"({"floors": [{"rect": [[0, 0], [10, 6]]}],
  "barriers": [{"rect": [[4, 0], [5, 4]]}, {"rect": [[7, 2], [8, 3]]},
               {"line": [[4.5, 4], [4.5, 6]], "switch": "door", "starts_off": true}]})";

std::string Sealed(std::string_view bytes) {
  storage::v1::MatchToken ids;
  ids.set_level_id(Fingerprint(kMatch.level_id));
  ids.set_match_id(Fingerprint(kMatch.match_id));
  // Of a field that is given twice, Protobuf takes the last.
  std::string token = "\1" + std::string(bytes) + ids.SerializeAsString();
  const uint32_t crc = crc32_z(0, reinterpret_cast<const Bytef*>(token.data()), token.size());
  return token.append(reinterpret_cast<const char*>(&crc), sizeof crc);
}

// Between them, its agents use all that a token remembers. The seeds are from just before it.
Tick NextTick() {
  const auto guard = [](const char* id, const char* team, Pose pose, Seeker seeker) {
    return TickObserver{
        .id = id, .team = team, .pose = pose, .cone = {90, 5}, .seeker = std::move(seeker)};
  };
  return {
      .time = 1,
      .observers = {guard("a", "staff", {{1, 1}, 90}, {.speed = 2, .knows_map = true}),
                    guard("b", "", {{9, 5}, 180}, {.speed = 2, .give_up_seconds = 30})},
      .npcs = {{.id = "runner", .position = {3, 1}, .speed = 3, .radius = 0.2, .goal = {{9, 1}}},
               {.id = "lurker", .position = {6, 5}, .speed = 3, .radius = 0.2, .reaction_delay = 1},
               {.id = "idler", .position = {6, 1}, .speed = 3, .radius = 0.2}},
      .targets = {{.id = "thief", .position = {6, 4.5}, .speed = 3}},
      .search = {.cell_size = 1, .wants_maps = true}};
}

class Hall {
 public:
  absl::StatusOr<TickResult> Play(const Tick& tick, const MatchMemory& memory) const {
    const auto terrains = [this](const TerrainKey& key) -> absl::StatusOr<SharedTerrain> {
      if (key.cell_size == 1) return terrains_(key);
      // A token may name any size. Fine ones would take the time, and all of them the memory.
      if (key.cell_size < 0.25) return TooLarge("the cells are too fine to fuzz");
      return reference::KeptTerrains(*level_)(key);
    };
    // Tables only propose, so coarse ones will do, and are quick to build.
    const auto tables = [this](TableKey key) {
      key.spacing = 1.5;
      return tables_(key);
    };
    return PlayTick(map_, tick, memory, nullptr, tables, terrains);
  }

  void CheckStep(Point from, Point to, double reach) const {
    Require(Distance(from, to) <= reach + 1e-9, "nobody outruns their speed", ToString(to));
    Require(Scene(*level_).IsClear(to), "nobody leaves the floor", ToString(to));
  }

 private:
  std::unique_ptr<const Level> level_ = Level::Compile(ReadLevelJson(kHall)->definition).value();
  SightMap map_{*level_};
  TableSource tables_ = reference::KeptTables(map_);
  TerrainSource terrains_ = reference::KeptTerrains(*level_);
};

// Moves the tick's agents to where they were told to go.
void Follow(const TickResult& result, const Hall& hall, Tick& tick) {
  for (size_t i = 0; Npc& npc : tick.npcs) {
    const NpcMove& move = result.moves[i++];
    Require(move.fault.ok(), "every NPC is answered", MessageOf(move.fault));
    hall.CheckStep(move.nudged_to.value_or(npc.position), move.position,
                   npc.speed * tick.step_seconds);
    npc.position = move.position;
  }
  for (const SeekerOrder& order : result.hunt.orders) {
    Require(order.fault.ok(), "every seeker is answered", MessageOf(order.fault));
    TickObserver& observer = tick.observers[order.observer];
    const double speed = observer.seeker ? observer.seeker->speed : 0;
    hall.CheckStep(order.nudged_to.value_or(observer.pose.position), order.move.way[0],
                   speed * tick.step_seconds);
    observer.pose = {order.move.way[0], order.move.heading};
  }
  tick.time += tick.step_seconds;
}

}  // namespace

bool ExerciseMatchToken(std::string_view bytes) {
  static const Hall hall;
  absl::StatusOr<MatchMemory> memory = ReadToken(Sealed(bytes), kMatch);
  if (!IsFine(memory.status())) return false;
  Tick tick = NextTick();
  for (int played = 0; played < 2; ++played) {
    const absl::StatusOr<TickResult> result = hall.Play(tick, *memory);
    if (absl::IsResourceExhausted(result.status())) return false;
    Require(result.ok(), "a token that is read can be played from", MessageOf(result.status()));
    Follow(*result, hall, tick);
    memory = ReadToken(WriteToken(result->memory, kMatch), kMatch);
    Require(memory.ok(), "a tick's own token is sound", MessageOf(memory.status()));
  }
  return true;
}

}  // namespace skulk
