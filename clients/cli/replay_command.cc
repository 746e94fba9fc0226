#include "clients/cli/commands.h"
#include "clients/cli/files.h"
#include "clients/cli/level_source.h"
#include "clients/cli/models.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "clients/cli/recording_file.h"
#include "core/base/status.h"

namespace skulk::cli {
namespace {

absl::StatusOr<std::string> LevelFor(Client& client, const Options& options,
                                     const v1::Recording& recording) {
  const std::string& path = options.replay.recording;
  std::string id = recording.level_id();
  if (!options.level.empty()) {
    SKULK_ASSIGN_OR_RETURN(const OpenLevel open, Open(client, options));
    id = open.level.id();
  } else if (recording.has_definition()) {
    v1::SubmitLevelRequest request;
    *request.mutable_definition() = recording.definition();
    const absl::StatusOr<v1::SubmitLevelResponse> submitted = client.SubmitLevel(request);
    const bool is_its_fault = submitted.status().message().find("definition") == 0;
    SKULK_RETURN_IF_ERROR(Within(is_its_fault ? path + ": " : "", submitted.status()));
    id = submitted->level().id();
  } else if (id.empty()) {
    return InvalidArgument("{}: it has no level; give the level's file as --level", path);
  }
  if (!recording.level_id().empty() && id != recording.level_id()) {
    Remark(fmt::format("warning: {}: it was recorded on level {}, and is replayed on {}", path,
                       ShortId(recording.level_id()), ShortId(id)));
  }
  return id;
}

// Says where the user can get what the service lacks.
absl::Status WithAdvice(const absl::Status& status, const std::string& path) {
  const std::string message = MessageOf(status);
  if (!message.starts_with("ticks") && !message.starts_with("level_id") &&
      !message.starts_with("report:")) {
    return status;
  }
  const char* advice = "";
  if (absl::IsNotFound(status)) {
    advice = "; replay it with the --server that has the analysis";
    if (message.starts_with("level_id")) {
      advice = "; give the level's file as --level, or the --server that has it";
    } else if (message.find("model_id: ") != std::string::npos) {
      advice = "; give the model's file as --model, or the --server that has it";
    }
  } else if (message.starts_with("report:")) {
    advice = " (--first-tick, --last-tick)";
  }
  return Error(status.code(), "{}: {}{}", path, message, advice);
}

std::string Count(uint32_t count) { return count == 0 ? "" : std::to_string(count); }

// Only all is 100%, and only none is left blank.
std::string Share(uint32_t ticks, const v1::AgentSummary& agent) {
  if (ticks == 0 || ticks == agent.ticks()) return ticks == 0 ? "" : "100%";
  return fmt::format("{:.1f}%", std::clamp(100.0 * ticks / agent.ticks(), 0.1, 99.9));
}

// With what NPCs and seekers have alike. A column that is blank all the way down is left out.
void PrintAgents(std::vector<Row> rows, const std::vector<v1::AgentSummary>& agents) {
  if (agents.empty()) return;
  rows[0].insert(rows[0].end(), {"invalid", "walked", "reversals", "nudged", "differing"});
  for (size_t i = 0; i < agents.size(); ++i) {
    const v1::AgentSummary& agent = agents[i];
    rows[i + 1].insert(rows[i + 1].end(),
                       {Share(agent.invalid(), agent), fmt::format("{:.4g}", agent.walked()),
                        Count(agent.reversals()), Count(agent.nudged()), Count(agent.differing())});
  }
  for (size_t column = rows[0].size(); column-- > 1;) {
    const auto is_blank = [&](const Row& row) { return row[column].empty(); };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    for (Row& row : rows) row.erase(row.begin() + column);
  }
  Print("\n");
  PrintTable("<" + std::string(rows[0].size() - 1, '>'), rows);
  for (const v1::AgentSummary& agent : agents) {
    if (agent.invalid() == 0) continue;
    Print(Printable(fmt::format("{} was invalid: {}", Quoted(agent.id()), agent.error())) + "\n");
  }
}

void PrintNpcs(const v1::ReplayResult& result) {
  std::vector<Row> rows = {
      {"npc", "hidden", "moving", "will be seen", "seen", "sightings", "cut short"}};
  std::vector<v1::AgentSummary> agents;
  for (const v1::NpcSummary& npc : result.npcs()) {
    const v1::AgentSummary& agent = agents.emplace_back(npc.agent());
    rows.push_back({agent.id(), Share(npc.hidden(), agent), Share(npc.moving(), agent),
                    Share(npc.will_be_seen(), agent), Share(npc.seen(), agent),
                    Count(npc.sightings()), Count(npc.cut_short())});
  }
  PrintAgents(std::move(rows), agents);
}

void PrintSeekers(const v1::ReplayResult& result) {
  std::vector<Row> rows = {{"seeker", "exploring", "pursuing", "tracking", "gave up"}};
  std::vector<v1::AgentSummary> agents;
  for (const v1::SeekerSummary& seeker : result.seekers()) {
    const v1::AgentSummary& agent = agents.emplace_back(seeker.agent());
    rows.push_back({agent.id(), Share(seeker.exploring(), agent), Share(seeker.pursuing(), agent),
                    Share(seeker.tracking(), agent), Count(seeker.gave_up())});
  }
  PrintAgents(std::move(rows), agents);
}

void PrintResult(const v1::ReplayResult& result) {
  RemarkOn(result.warnings());
  Print(fmt::format("{}, from {:.2f} s to {:.2f} s: ", CountOf(result.ticks(), "tick"),
                    result.start_time(), result.end_time()));
  if (result.same()) {
    Print("every answer is the same as recorded.\n");
  } else {
    const v1::ReplayDifference& first = result.first_difference();
    Print(fmt::format(
        "{} not answered as recorded.\n",
        result.differing_ticks() == 1 ? "1 is" : fmt::format("{} are", result.differing_ticks())));
    Print(fmt::format(
        "The first is tick {}, at {:.2f} s{}: {} was {}, and is now {}.\n", first.tick(),
        first.time(), first.agent().empty() ? "" : ", for " + Quoted(first.agent()),
        Printable(first.field()), Printable(first.recorded()), Printable(first.replayed())));
  }
  PrintNpcs(result);
  PrintSeekers(result);
}

}  // namespace

absl::Status Replay(Client& client, const Options& options) {
  const ReplayOptions& given = options.replay;
  const std::string& report = options.result.report;
  v1::ReplayRequest opening;
  if (!report.empty()) {
    if (IsSameFile(report, given.recording)) {
      return InvalidArgument("--report: {} is the recording itself", report);
    }
    SKULK_RETURN_IF_ERROR(CheckWritable(report));
    opening.mutable_report()->set_title(StemOf(given.recording));
    if (given.first_tick) opening.mutable_report()->set_first_tick(*given.first_tick);
    if (given.last_tick) opening.mutable_report()->set_last_tick(*given.last_tick);
  }
  SKULK_ASSIGN_OR_RETURN(const RecordingFile file, RecordingFile::Open(given.recording));
  SKULK_ASSIGN_OR_RETURN(*opening.mutable_level_id(), LevelFor(client, options, file.heading()));
  SKULK_ASSIGN_OR_RETURN(const std::string model_id, ModelIdOf(client, options.perception.model));

  ProgressBar bar;
  const auto upload = [&](Visitor<v1::ReplayRequest> send) {
    SKULK_RETURN_IF_ERROR(send(opening));
    double sent = 0;
    return file.ReadTicks([&](v1::ReplayRequest& batch) {
      for (v1::RecordedTick& tick : *batch.mutable_ticks()) {
        if (options.perception.model.empty() || !tick.has_request()) continue;
        tick.mutable_request()->mutable_perception()->set_model_id(model_id);
      }
      sent += batch.ticks_size();
      bar.Show("reading", sent / static_cast<double>(file.tick_count()));
      return send(batch);
    });
  };
  v1::ReplayResult result;
  std::string page;
  const absl::Status status = client.Replay(upload, [&](const v1::ReplayResponse& response) {
    if (response.has_progress()) bar.Show("replaying", response.progress());
    if (response.has_result()) result = response.result();
    page += response.chunk().data();
    return absl::OkStatus();
  });
  bar.Clear();
  SKULK_RETURN_IF_ERROR(WithAdvice(status, given.recording));
  options.json ? PrintJson(result) : PrintResult(result);
  if (!report.empty()) SKULK_RETURN_IF_ERROR(Save(report, page));
  SKULK_RETURN_IF_ERROR(FlushOutput());
  return result.same() ? absl::OkStatus() : EndQuietly(1);
}

}  // namespace skulk::cli
