#include "server/report/page/episode_page.h"

#include <numeric>

#include "server/report/page/belief_film.h"
#include "server/report/page/level_data.h"
#include "server/report/page/message_data.h"
#include "server/report/page/replay_data.h"

namespace skulk {
namespace page {

// CMake writes it from web/.
FrontEnd EpisodeFrontEnd();

}  // namespace page
namespace {

uint32_t MedianEpisode(const v1::TacticScore& score) {
  std::vector<int> episodes(score.steps_size());
  std::iota(episodes.begin(), episodes.end(), 0);
  // As unsigned, no find comes last.
  std::ranges::stable_sort(episodes, {},
                           [&](int each) { return static_cast<uint32_t>(score.steps(each)); });
  return episodes[episodes.size() / 2];
}

// As TakeData in web/episode/types.js.
absl::StatusOr<page::Json> EmbedTake(const Venue& venue, const EpisodeSpec& spec, int64_t episode,
                                     Tactic tactic, const page::Lattice& lattice,
                                     page::Document& document, const Context& context) {
  Scenario scenario = {std::vector<Patrol>(spec.seekers, {.cone = spec.cone}), spec.step_seconds};
  Polyline hider;
  std::vector<int32_t> states;
  page::BeliefFilm beliefs;
  const auto record = [&](const Tick& tick, const TickResult& result) {
    for (size_t i = 0; i < tick.observers.size(); ++i) {
      std::get<Polyline>(scenario.patrols[i].route).push_back(tick.observers[i].pose.position);
      scenario.patrols[i].headings.push_back(tick.observers[i].pose.heading);
      states.push_back(static_cast<int32_t>(result.hunt.orders[i].move.state));
    }
    hider.push_back(tick.targets[0].position);
    beliefs.Add(result.hunt.maps);
  };
  SKULK_ASSIGN_OR_RETURN(const StepsToFind steps,
                         ReplayEpisode(venue, spec, episode, tactic, context, record));
  SKULK_ASSIGN_OR_RETURN(const Timeline timeline,
                         Timeline::Plan(venue.map.level(), scenario, context));
  SKULK_ASSIGN_OR_RETURN(
      page::Replay replay,
      page::EmbedReplay(venue.map, timeline, spec.hider.stance, lattice, document, context));
  std::vector<int32_t> places;
  for (const Point place : hider) lattice.Append(place, places);
  return page::Json{{"isFound", steps.has_value()},
                    {"replay", std::move(replay.data)},
                    {"hider", document.AddNumbers(places, 2)},
                    {"states", document.AddNumbers(states, static_cast<int>(spec.seekers))},
                    {"beliefs", beliefs.Embed(document)}};
}

}  // namespace

absl::StatusOr<std::string> RenderEpisodePage(const Venue& venue, const EpisodeSpec& spec,
                                              const v1::EpisodeResult& result,
                                              const v1::EpisodeReport& report,
                                              const Context& context) {
  const Level& level = venue.map.level();
  const page::Lattice lattice(level.bounds());
  const uint32_t episode =
      report.has_episode() ? report.episode() : MedianEpisode(result.scores(0));
  page::Document document;
  // EpisodeData in web/episode/types.js.
  page::Json data = {{"level", page::EmbedLevel(level, lattice, document)}, {"episode", episode}};
  data["result"] = page::EmbedWhole(result);
  for (const Tactic tactic : spec.tactics) {
    SKULK_ASSIGN_OR_RETURN(page::Json take,
                           EmbedTake(venue, spec, episode, tactic, lattice, document, context));
    data["takes"].push_back(std::move(take));
  }
  return document.Finish(page::EpisodeFrontEnd(), report.title(), std::move(data));
}

}  // namespace skulk
