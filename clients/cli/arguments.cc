#include "clients/cli/arguments.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "clients/cli/files.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/formats/strict_json.h"
#include "core/formats/text.h"
#include "server/convert/analysis.h"
#include "server/convert/shapes.h"
#include "server/json/codec.h"

namespace skulk::cli {
namespace {

template <typename Enum>
absl::StatusOr<Enum> ParseName(const std::string& flag, std::string_view kind,
                               const std::string& name, Enum last) {
  std::vector<std::string> known;
  for (int number = 1; number <= last; ++number) {
    known.push_back(NameOf(static_cast<Enum>(number)));
    if (known.back() == absl::StrReplaceAll(Lower(Trim(name)), {{"-", "_"}})) {
      return static_cast<Enum>(number);
    }
  }
  return InvalidArgument("{}: there is no {} {}; there are {}", flag, kind, Quoted(name),
                         absl::StrJoin(known, ", "));
}

}  // namespace

bool LooksLikeId(const std::string& text) {
  return text.size() >= 4 && std::ranges::all_of(text, absl::ascii_isxdigit) && !FileExists(text);
}

absl::Status CheckOneFound(std::string_view kind, const std::string& prefix, int found) {
  if (found == 1) return absl::OkStatus();
  if (found == 0) {
    return NotFound("{0}: is neither a file nor a stored {1}'s id; see skulk {1} list", prefix,
                    kind);
  }
  return InvalidArgument("{}: {} {}s' ids begin so; give more of the id", prefix, found, kind);
}

absl::StatusOr<v1::Point> ParsePoint(const std::string& flag, const std::string& text) {
  const std::string pair = absl::StrReplaceAll(text, {{"(", ""}, {")", ""}});
  const size_t comma = std::min(pair.find(','), pair.size());
  const std::optional<double> x = ParseNumber(Trim(pair.substr(0, comma)));
  const std::optional<double> y = ParseNumber(Trim(pair.substr(std::min(comma + 1, pair.size()))));
  if (!x || !y) return InvalidArgument("{}: expected X,Y, but found {}", flag, Quoted(text));
  SKULK_RETURN_IF_ERROR(CheckFinite(flag, *x));
  SKULK_RETURN_IF_ERROR(CheckFinite(flag, *y));
  v1::Point point;
  ToProto({*x, *y}, &point);
  return point;
}

absl::Status ParseLabels(const std::vector<std::string>& texts,
                         google::protobuf::Map<std::string, std::string>& labels) {
  for (const std::string& text : texts) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) {
      return InvalidArgument("--label: expected KEY=VALUE, but found {}", Quoted(text));
    }
    labels[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Strategy> ParseStrategy(const std::string& flag, const std::string& name) {
  return ParseName(flag, "strategy", name, v1::Strategy_MAX);
}

absl::StatusOr<v1::MapKind> ParseMap(const std::string& name) {
  if (name.empty()) return v1::MAP_KIND_UNSPECIFIED;
  return ParseName("--map", "map", name, v1::MapKind_MAX);
}

absl::StatusOr<v1::ImageFormat> ImageFormatOf(const std::string& flag, const std::string& path) {
  if (Lower(path).ends_with(".svg")) return v1::IMAGE_FORMAT_SVG;
  if (path.empty() || Lower(path).ends_with(".png")) return v1::IMAGE_FORMAT_PNG;
  return InvalidArgument("{}: {} must end in .png or .svg", flag, Quoted(path));
}

// ReadJson alone takes neither comments nor UTF-16.
absl::Status ReadRequest(const std::string& path, google::protobuf::Message& request) {
  SKULK_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  const auto parse = [&]() -> absl::Status {
    SKULK_ASSIGN_OR_RETURN(const nlohmann::json json, ParseStrictJson(text, 1'000'000));
    return Within(fmt::format("is not a {}: ", request.GetDescriptor()->name()),
                  ReadJson(json.dump(), &request));
  };
  return Within(path + ": ", parse());
}

v1::Npc NpcOf(const Options& options) {
  v1::Npc npc;
  npc.set_speed(options.match.npc_speed);
  npc.set_radius(options.match.radius);
  npc.set_stance(StanceOf(options.observers));
  return npc;
}

v1::Cone ConeOf(const ObserverOptions& options) {
  v1::Cone cone;
  if (options.field_of_view) cone.set_field_of_view(*options.field_of_view);
  if (options.range) cone.set_range(*options.range);
  return cone;
}

v1::Stance StanceOf(const ObserverOptions& options) {
  return options.crouch ? v1::STANCE_CROUCHING : v1::STANCE_STANDING;
}

absl::Status AddSwitches(const ObserverOptions& options, v1::Scenario& scenario) {
  for (const std::string& text : options.switches) {
    const size_t equals = std::min(text.rfind('='), text.size());
    const size_t at = std::min(text.find('@', equals), text.size());
    const std::string state = Lower(text.substr(equals, at - equals));
    const std::optional<double> time = at == text.size() ? 0 : ParseNumber(text.substr(at + 1));
    if ((state != "=on" && state != "=off") || !time) {
      return InvalidArgument("--switch: expected KEY=on, KEY=off or KEY=on@SECONDS, but found {}",
                             Quoted(text));
    }
    SKULK_RETURN_IF_ERROR(CheckNotNegative("--switch", *time));
    if (*time == 0) {
      (*scenario.mutable_switches())[text.substr(0, equals)] = state == "=on";
    } else {
      v1::SwitchEvent& event = *scenario.add_events();
      event.set_time(*time);
      event.set_key(text.substr(0, equals));
      event.set_on(state == "=on");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<google::protobuf::Map<std::string, bool>> SwitchesAtOnce(
    const ObserverOptions& options) {
  v1::Scenario scenario;
  SKULK_RETURN_IF_ERROR(AddSwitches(options, scenario));
  if (scenario.events().empty()) return scenario.switches();
  return InvalidArgument("--switch: no time passes here; drop the @");
}

absl::StatusOr<v1::Observer> ObserverAt(const std::string& flag, const std::string& position,
                                        const ObserverOptions& options) {
  v1::Observer observer;
  SKULK_ASSIGN_OR_RETURN(*observer.mutable_position(), ParsePoint(flag, position));
  if (options.field_of_view && !options.heading)
    return InvalidArgument("--fov: give a --heading too");
  observer.set_heading(options.heading.value_or(0));
  SKULK_RETURN_IF_ERROR(CheckFinite("--heading", observer.heading()));
  *observer.mutable_cone() = ConeOf(options);
  return observer;
}

absl::StatusOr<v1::TickObserver> TickObserverAt(const std::string& position,
                                                const ObserverOptions& options) {
  SKULK_ASSIGN_OR_RETURN(const v1::Observer given, ObserverAt("--observer", position, options));
  v1::TickObserver observer;
  *observer.mutable_position() = given.position();
  observer.set_heading(given.heading());
  *observer.mutable_cone() = given.cone();
  return observer;
}

}  // namespace skulk::cli
