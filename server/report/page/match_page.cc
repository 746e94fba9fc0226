// web/match/types.js describes what is embedded, and names the columns of each trace.
#include "server/report/page/match_page.h"

#include <fmt/format.h>

#include "server/convert/shapes.h"
#include "server/report/page/belief_film.h"
#include "server/report/page/level_data.h"
#include "server/report/page/message_data.h"
#include "server/report/page/moment.h"
#include "server/report/page/trace.h"
#include "server/report/page/traits.h"

namespace skulk::page {

// CMake writes it from web/.
FrontEnd MatchFrontEnd();

namespace {

constexpr int64_t kMostMatchBytes = int64_t{160}
                                    << 20;  // Before packing, of all but views and beliefs.
constexpr int64_t kMostMatchViewPoints = 2'000'000;
constexpr int64_t kMostPointsInView = 4000;
constexpr double kMatchArcTolerance = 3e-3;
constexpr std::array kBarrierKinds = {kWall, kMovementOnly, kSightOnly, kLowCover};

Props::Shapes BarriersOf(const Tick& tick) {
  Props::Shapes shapes;
  for (const TemporaryBarrier& barrier : tick.temporary_barriers) {
    const auto is_its = [&](Kinds kind) { return barrier.Is(kind); };
    auto& [kind, ring] = shapes.emplace_back();
    kind = std::ranges::find_if(kBarrierKinds, is_its) - kBarrierKinds.begin();
    for (const Segment& side : barrier.sides()) ring.push_back(side.from);
  }
  return shapes;
}

Props::Shapes RegionsOf(const Tick& tick) {
  Props::Shapes shapes;
  for (const auto& [name, polygons] : tick.regions) {
    for (const Polygon& polygon : polygons) {
      shapes.emplace_back(0, polygon.outline);
      for (const Ring& hole : polygon.holes) shapes.emplace_back(0, hole);
    }
  }
  return shapes;
}

// Null unless the seeker has lost its target, or only heard of it.
const SearchMap::Layer* LeadOf(const SeekerOrder& order, const Hunt& hunt) {
  if (order.move.state != SeekerState::kTracking) return nullptr;
  for (const SearchMap& map : hunt.maps) {
    if (std::ranges::count(map.seekers, order.observer) == 0) continue;
    const auto layer = std::ranges::find(map.layers, order.move.target, &SearchMap::Layer::target);
    if (layer != map.layers.end()) return &*layer;
  }
  return nullptr;
}

}  // namespace

class MatchPage::Draft {
 public:
  Draft(const SightMap& map, int frames)
      : map_(map),
        lattice_(map.level().bounds()),
        frames_(frames),
        views_(lattice_),
        barriers_(lattice_, kBarrierKinds.size()),
        regions_(lattice_, 1),
        switches_on_(Scene(map.level()).switches_on()),
        flips_(switches_on_.size()) {}

  absl::Status Add(const RerunTick& played) {
    SKULK_ASSIGN_OR_RETURN(const Situation situation, SituationOf(map_.level(), played));
    Moment moment(map_, played, situation);
    for (size_t i = 0; i < played.npcs.size(); ++i) AddNpc(moment, i);
    for (size_t i = 0; i < played.observers.size(); ++i) AddObserver(moment, i);
    for (size_t i = 0; i < played.targets.size(); ++i) AddTarget(played, i);
    for (const SeekerOrder& order : played.result.hunt.orders) AddSeeker(moment, order);
    AddViews(moment);
    AddNotices(played);
    AddDifferences(played);
    AddBeliefs(played.result.hunt.maps);
    AddScene(moment);
    ++frame_;
    if (bytes_ + texts_.bytes() + lists_.bytes() + barriers_.bytes() + regions_.bytes() <=
        kMostMatchBytes) {
      return absl::OkStatus();
    }
    return TooLarge("report: only {} of the {} ticks fit in a page; draw a part of them",
                    frame_ - 1, frames_);
  }

  std::string Finish(const std::string& title, const std::vector<Agent>& agents,
                     const v1::ReplayResult& result) {
    Document document;
    if (std::cmp_less(frames_, result.ticks())) {
      document.AddNote(fmt::format("{} of the {} ticks are drawn.", frames_, result.ticks()));
    }
    if (shots_ < frames_) {
      document.AddNote(fmt::format(
          "Sight is drawn anew at only {} of the ticks; the reasons are exact at all. Draw a part "
          "of the recording to have it at each.",
          shots_));
    }
    if (is_simplified_) document.AddNote("Some views are drawn without their smallest details.");
    Json data = {{"level", EmbedLevel(map_.level(), lattice_, document)},
                 {"ticks", ticks_},
                 {"times", times_},
                 {"scene", scene_.Embed(document)},
                 {"views", views_.Embed(document)},
                 {"barriers", barriers_.drawing().Embed(document)},
                 {"regions", regions_.drawing().Embed(document)},
                 {"texts", texts_.Embed()},
                 {"lists", lists_.Embed()},
                 {"evidence", evidence_},
                 {"switches", Json::array()},
                 {"agents", Json::array()},
                 {"pairs", Json::array()}};
    data["result"] = EmbedWhole(result);
    if (blank_map_) data["beliefs"] = beliefs_.Embed(document);
    const Scene start(map_.level());
    for (size_t i = 0; i < flips_.size(); ++i) {
      data["switches"].push_back({{"key", map_.level().layout().switches[i].key},
                                  {"startsOn", static_cast<bool>(start.switches_on()[i])},
                                  {"flips", flips_[i]}});
    }
    for (size_t i = 0; i < agents.size(); ++i) {
      constexpr std::array kRoles = {"npc", "observer", "target"};
      const Traces& traces = TracesOf(i);
      data["agents"].push_back({{"name", agents[i].name},
                                {"role", kRoles[static_cast<int>(agents[i].role)]},
                                {"body", traces.body.Embed(document)},
                                {"move", traces.move.Embed(document)},
                                {"mind", traces.mind.Embed(document)},
                                {"view", traces.view.Embed(document)},
                                {"difference", traces.difference.Embed(document)}});
    }
    for (const auto& [pair, trace] : notices_) {
      data["pairs"].push_back(
          {{"observer", pair.first}, {"target", pair.second}, {"notice", trace.Embed(document)}});
    }
    return document.Finish(MatchFrontEnd(), title, std::move(data));
  }

 private:
  struct Traces {
    Trace body;
    Trace move;
    Trace mind;
    Trace view;
    Trace difference;
  };

  Traces& TracesOf(size_t agent) {
    if (agent >= traces_.size()) traces_.resize(agent + 1);
    return traces_[agent];
  }

  Row NewRow() const { return Row(lattice_); }
  void Keep(Trace& trace, const Row& row) { bytes_ += trace.Set(frame_, row); }

  void AddBody(int agent, Point place, double heading, double radius, Stance stance,
               const std::string& traits) {
    Row row = NewRow();
    row.AddPlace(place).AddAngle(heading).AddLength(radius).Add(stance == Stance::kCrouching);
    Keep(TracesOf(agent).body, row.Add(texts_.NumberOf(traits)));
  }

  void AddNpc(Moment& moment, size_t index) {
    const Npc& npc = moment.played.tick.npcs[index];
    const NpcMove& move = moment.played.result.moves[index];
    const int agent = moment.played.npcs[index];
    AddBody(agent, npc.position, 0, npc.radius, npc.stance, TraitsOf(npc));

    const bool is_valid = move.fault.ok();
    const Point from = move.nudged_to.value_or(npc.position);
    const bool moves = is_valid && move.position != from;
    Row row = NewRow();
    row.Add(static_cast<int>(move.status)).Add(texts_.NumberOf(MessageOf(move.fault)));
    row.AddPlace(moves ? std::optional(move.position) : std::nullopt).AddWay(move.waypoints);
    Keep(TracesOf(agent).move, row.AddPlace(move.nudged_to).AddPlace(npc.goal).AddDisc(npc.leash));
    if (!is_valid) return;

    const auto who_sees = [&](bool anyone_might, Point place, ExposureCache& sight) {
      return anyone_might ? lists_.NumberOf(moment.WhoSees(npc, place, sight)) : 0;
    };
    const auto is_unknown = [&](size_t i) {
      const std::string& id = moment.played.tick.observers[i].id;
      return npc.known_observers && std::ranges::count(*npc.known_observers, id) == 0;
    };
    Row mind = NewRow();
    mind.Add(static_cast<int>(move.motive)).Add(static_cast<int>(npc.strategy));
    mind.Add(move.was_cut_short).Add(who_sees(move.status == NpcStatus::kSeen, from, moment.now));
    mind.Add(who_sees(moves || !move.ends_hidden, from, moment.next));
    mind.Add(who_sees(!move.ends_hidden, move.position, moment.next));
    Keep(TracesOf(agent).mind, mind.Add(lists_.NumberOf(moment.FoesOf(npc, is_unknown))));
  }

  void AddObserver(const Moment& moment, size_t index) {
    const Observer& eye = moment.situation.observers[index];
    const TickObserver& given = moment.played.tick.observers[index];
    AddBody(moment.played.observers[index], eye.position, eye.heading,
            given.seeker ? given.seeker->radius : 0, Stance::kStanding, TraitsOf(given));
  }

  void AddTarget(const RerunTick& played, size_t index) {
    const Target& target = played.tick.targets[index];
    AddBody(played.targets[index], target.position, 0, target.radius, target.stance,
            TraitsOf(target));
  }

  void AddSeeker(const Moment& moment, const SeekerOrder& order) {
    const RerunTick& played = moment.played;
    const Seeker seeker = played.tick.observers[order.observer].seeker.value_or(Seeker());
    const SeekerMove& move = order.move;
    Traces& traces = TracesOf(played.observers[order.observer]);
    const Point from =
        order.nudged_to.value_or(moment.situation.observers[order.observer].position);
    const bool moves = order.fault.ok() && move.way[0] != from;
    Row row = NewRow();
    row.Add(static_cast<int>(move.state)).Add(texts_.NumberOf(MessageOf(order.fault)));
    row.AddPlace(moves ? std::optional(move.way[0]) : std::nullopt).AddWay(order.waypoints);
    Keep(traces.move, row.AddPlace(order.nudged_to).AddPlace(move.goal).AddDisc(seeker.leash));

    const SearchMap::Layer* lead = LeadOf(order, played.result.hunt);
    Row mind = NewRow();
    mind.Add(static_cast<int>(seeker.tactic)).Add(move.gave_up);
    mind.Add(move.target ? played.targets[*move.target] : -1);
    mind.AddDisc(lead != nullptr ? std::optional(lead->last_place) : std::nullopt);
    Keep(traces.mind,
         mind.Add(lead != nullptr ? texts_.NumberOf(fmt::to_string(lead->last_time)) : 0));
  }

  // At each frame for as long as that keeps within the frame's share of the points.
  void AddViews(Moment& moment) {
    const Tick& tick = moment.played.tick;
    if (view_points_ > kMostMatchViewPoints * (frame_ + 1) / frames_) return;
    const auto crouches = [](const auto& each) { return each.stance == Stance::kCrouching; };
    const bool any_crouches =
        std::ranges::any_of(tick.npcs, crouches) || std::ranges::any_of(tick.targets, crouches);
    for (size_t i = 0; i < tick.observers.size(); ++i) {
      const auto view_of = [&](Stance stance) -> const View& {
        return moment.now.To(ObserverSet().set(i), stance).outlines()[0]->view;
      };
      const View& standing = view_of(Stance::kStanding);
      const View& crouching = any_crouches ? view_of(Stance::kCrouching) : standing;
      const int high = Draw(standing);
      const int low = !any_crouches || crouching.Area() == standing.Area() ? high : Draw(crouching);
      Keep(TracesOf(moment.played.observers[i]).view, NewRow().Add(high).Add(low));
    }
    last_shot_ = frame_;
    ++shots_;
  }

  // Returns its group.
  int Draw(const View& view) {
    Drawing drawing(lattice_);
    drawing.AddView(0, view, kMatchArcTolerance);
    is_simplified_ |= drawing.Simplify(kMostPointsInView);
    view_points_ += drawing.PointCount();
    views_.AddAll(view_count_, drawing);
    return view_count_++;
  }

  void AddNotices(const RerunTick& played) {
    for (const Notice& notice : played.result.notices) {
      if (notice.cues.sight == 0 && notice.awareness == 0) continue;
      const auto [entry, is_new] = notices_.try_emplace(
          {played.observers[notice.pair.observer], played.targets[notice.pair.target]});
      if (is_new) bytes_ += 4096;  // Each is two parts for the browser to unpack.
      Row row = NewRow();
      // Only all is 100, and only none is 0.
      for (const double share : {notice.cues.sight, notice.rate, notice.awareness}) {
        row.AddRounded(share > 0 && share < 1 ? std::clamp(100 * share, 1.0, 99.0) : 100 * share);
      }
      Keep(entry->second, row);
    }
  }

  static std::string InWords(const v1::ReplayDifference& difference) {
    return fmt::format("{} was {}, and is now {}", difference.field(), difference.recorded(),
                       difference.replayed());
  }

  void AddDifferences(const RerunTick& played) {
    const v1::TickResponse& recorded = played.recorded.response();
    const auto keep = [&](int agent, const auto& move) {
      const auto found =
          std::ranges::find(played.differences, agent, &RerunTick::Difference::agent);
      if (found == played.differences.end()) return;
      Row row = NewRow();
      row.AddPlace(move.has_position() ? std::optional(FromProto(move.position())) : std::nullopt);
      Keep(TracesOf(agent).difference, row.Add(texts_.NumberOf(InWords(found->details))));
    };
    for (int i = 0; i < std::min<int>(recorded.moves_size(), played.npcs.size()); ++i) {
      keep(played.npcs[i], recorded.moves(i));
    }
    const std::vector<SeekerOrder>& orders = played.result.hunt.orders;
    for (int i = 0; i < std::min<int>(recorded.seekers_size(), orders.size()); ++i) {
      keep(played.observers[orders[i].observer], recorded.seekers(i));
    }
  }

  // The film has one grid, so a frame with another, or with no seekers, is left blank.
  void AddBeliefs(std::span<const SearchMap> maps) {
    if (!blank_map_) {
      if (maps.empty()) return;
      blank_map_ = {.grid = maps[0].grid, .is_unknown = Marks(maps[0].is_unknown.size())};
      for (int frame = 0; frame < frame_; ++frame) beliefs_.Add({&*blank_map_, 1});
    }
    const bool fits = !maps.empty() && maps[0].grid.cell_size == blank_map_->grid.cell_size;
    beliefs_.Add(fits ? maps : std::span<const SearchMap>(&*blank_map_, 1));
  }

  void AddScene(const Moment& moment) {
    const RerunTick& played = moment.played;
    ticks_.push_back(std::to_string(played.recorded.request().tick()));
    times_.push_back(played.tick.time);
    const std::vector<bool>& switches_on = moment.situation.now.switches_on();
    for (size_t i = 0; i < switches_on.size(); ++i) {
      if (switches_on[i] == switches_on_[i]) continue;
      flips_[i].push_back(frame_);
      bytes_ += sizeof(Json);
    }
    switches_on_ = switches_on;
    for (const Evidence& evidence : played.tick.search.evidence) {
      evidence_.push_back({{"frame", frame_},
                           {"place", ToJson(evidence.place.centre)},
                           {"radius", evidence.place.radius}});
      bytes_ += 1024;
    }
    std::string warnings;
    for (const TickWarning& warning : played.result.warnings) warnings += warning.message + "\n";
    Row row = NewRow();
    row.Add(last_shot_).Add(barriers_.Show(BarriersOf(played.tick)));
    row.Add(regions_.Show(RegionsOf(played.tick))).Add(texts_.NumberOf(warnings));
    row.Add(played.differences.empty() ? 0
                                       : texts_.NumberOf(InWords(played.differences[0].details)));
    Keep(scene_, row);
  }

  const SightMap& map_;
  Lattice lattice_;
  int frames_;
  int frame_ = 0;
  int64_t bytes_ = 0;

  std::vector<std::string> ticks_;  // Their numbers may be too large for JavaScript's.
  std::vector<double> times_;
  Trace scene_;
  std::vector<Traces> traces_;
  std::map<std::pair<int, int>, Trace> notices_;
  Glossary<std::string> texts_;
  Glossary<std::vector<int>> lists_;
  Json evidence_ = Json::array();

  Drawing views_;
  int view_count_ = 0;
  int64_t view_points_ = 0;
  int shots_ = 0;
  int last_shot_ = 0;
  bool is_simplified_ = false;

  Props barriers_;
  Props regions_;
  std::vector<bool> switches_on_;
  std::vector<std::vector<int>> flips_;
  BeliefFilm beliefs_;
  std::optional<SearchMap> blank_map_;
};

MatchPage::MatchPage(const SightMap& map, int frames)
    : draft_(std::make_unique<Draft>(map, frames)) {}

MatchPage::~MatchPage() = default;

absl::Status MatchPage::Add(const RerunTick& played) { return draft_->Add(played); }

std::string MatchPage::Finish(const std::string& title, const std::vector<Agent>& agents,
                              const v1::ReplayResult& result) {
  return draft_->Finish(title, agents, result);
}

}  // namespace skulk::page
