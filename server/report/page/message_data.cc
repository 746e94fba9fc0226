#include "server/report/page/message_data.h"

#include "server/json/codec.h"

namespace skulk::page {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr int kMostCaseFrames = 401;
constexpr int kMostPathPoints = 24'000;  // Of all paths together.
constexpr int kMostSpeeds = 1000;
constexpr size_t kMostSpecBytes = 32 << 10;

// Leaves in the message's JSON only the fields that are set, at every depth.
void DropDefaults(const Message& message, Json& json) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  Json kept = Json::object();
  for (const FieldDescriptor* field : fields) {
    Json& value = kept[field->json_name()] = std::move(json[field->json_name()]);
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE || field->is_map()) continue;
    if (!field->is_repeated()) DropDefaults(reflection.GetMessage(message, field), value);
    for (int i = 0; field->is_repeated() && i < std::ssize(value); ++i) {
      DropDefaults(reflection.GetRepeatedMessage(message, field, i), value[i]);
    }
  }
  json = std::move(kept);
}

// Keeps the entries that are frames. Returns whether there were others.
template <typename List>
bool Thin(List& list, const Frames& frames) {
  if (frames.stride == 1 || list.empty()) return false;
  for (int frame = 0; frame < frames.Count(); ++frame) list[frame] = list[frames.StepOf(frame)];
  list.erase(list.begin() + frames.Count(), list.end());
  return true;
}

template <typename List>
bool ThinTo(int most, List& list) {
  return Thin(list, Frames::AtMost(most, list.size()));
}

// At every depth.
void CutLists(Message& message, int longest) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    // Which entries come first in a map is left to chance.
    if (field->is_map()) {
      if (reflection.FieldSize(message, field) > longest) reflection.ClearField(&message, field);
      continue;
    }
    const bool has_parts = field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE;
    if (!field->is_repeated()) {
      if (has_parts) CutLists(*reflection.MutableMessage(&message, field), longest);
      continue;
    }
    while (reflection.FieldSize(message, field) > longest) reflection.RemoveLast(&message, field);
    for (int i = 0; has_parts && i < reflection.FieldSize(message, field); ++i) {
      CutLists(*reflection.MutableRepeatedMessage(&message, field, i), longest);
    }
  }
}

Frames FramesOf(const v1::ComparedCase& compared) {
  return Frames::AtMost(kMostCaseFrames, static_cast<int>(compared.steps()));
}

}  // namespace

Json EmbedWhole(const Message& message) {
  std::string text;
  AppendJson(message, &text);
  return Json::parse(text);
}

Json EmbedResult(v1::AnalysisResult result, const Frames& frames) {
  // Without it, the same question always gives the same page.
  result.clear_analysis_id();
  Thin(*result.mutable_hidden_area(), frames);
  for (v1::Outcome& outcome : *result.mutable_outcomes())
    Thin(*outcome.mutable_survivors(), frames);
  for (v1::Crowd& crowd : *result.mutable_crowds()) {
    if (crowd.backwards()) std::ranges::reverse(*crowd.mutable_survivors());
    Thin(*crowd.mutable_survivors(), frames);
  }
  return EmbedWhole(result);
}

Json EmbedFindings(v1::Findings findings, Document& document) {
  bool thinned_paths = false;
  for (v1::HiddenPath& path : *findings.mutable_paths()) {
    thinned_paths |= ThinTo(kMostPathPoints / findings.paths_size(), *path.mutable_waypoints());
  }
  if (thinned_paths) document.AddNote("Long paths are drawn through only some of their steps.");

  if (findings.has_least_speeds() &&
      ThinTo(kMostSpeeds, *findings.mutable_least_speeds()->mutable_rungs())) {
    document.AddNote("The curve of least speeds shows only some of its speeds.");
  }

  bool thinned_cases = false;
  for (v1::ComparedCase& compared : *findings.mutable_cases()) {
    for (v1::Outcome& outcome : *compared.mutable_outcomes()) {
      thinned_cases |= Thin(*outcome.mutable_survivors(), FramesOf(compared));
    }
  }
  if (thinned_cases) document.AddNote("The compared cases' curves show only some of their steps.");

  Json data = EmbedWhole(findings);
  for (int i = 0; i < findings.cases_size(); ++i) {
    data["cases"][i]["stride"] = FramesOf(findings.cases(i)).stride;
  }
  return data;
}

Json EmbedSpec(v1::AnalysisSpec spec, Document& document) {
  int longest = 0;
  for (int cut = 256; cut > 0 && spec.ByteSizeLong() > kMostSpecBytes; cut /= 2) {
    CutLists(spec, cut);
    longest = cut;
  }
  if (longest > 0) {
    document.AddNote(fmt::format("The lists in the spec are cut short after {} entries.", longest));
  }
  Json data = EmbedWhole(spec);
  DropDefaults(spec, data);
  return data;
}

}  // namespace skulk::page
