#include "core/import/plans/svg/parts.h"

#include <absl/strings/ascii.h>

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/plans/mentions.h"
#include "core/import/plans/svg/colours.h"
#include "core/import/plans/svg/shapes.h"

namespace skulk::svg {
namespace {

// Past so many of one kind, only those with a plain role are listed.
constexpr int64_t kMostListed = 200;

// Such as "path2204", "g27134_1_" or "XMLID_12_", which an editor made up.
bool IsMadeUp(std::string_view id) {
  const size_t digit = id.find_first_of("0123456789");
  if (digit == std::string_view::npos ||
      id.find_first_not_of("0123456789-_", digit) != std::string_view::npos)
    return false;
  const std::string_view stem = id.substr(0, digit);
  return IsShape(stem) || stem == "g" || stem == "use" || stem == "svg" || stem == "svg_" ||
         stem == "XMLID_" || stem == "SVGID_";
}

// Illustrator writes a space in a layer's name as _x20_.
std::string Unescaped(std::string_view id) {
  std::string name;
  for (; !id.empty(); id.remove_prefix(1)) {
    if (id.starts_with("_x") && id.size() > 4 && id[2] >= '2' && id[2] <= '7' &&
        absl::ascii_isxdigit(id[3]) && id[4] == '_') {
      name += static_cast<char>(std::stoi(std::string(id.substr(2, 2)), nullptr, 16));
      id.remove_prefix(4);
    } else {
      name += id[0];
    }
  }
  return name;
}

// The name that Inkscape, Illustrator or Affinity shows; empty if there is none but the id.
std::string_view TitleOf(pugi::xml_node element) {
  for (const char* name : {"inkscape:label", "data-name", "serif:id"}) {
    const std::string_view title = Trim(element.attribute(name).value());
    if (!title.empty()) return title;
  }
  return {};
}

// "Columns" or "brick_column".
bool NamesColumn(std::string_view name) {
  std::string word = Lower(name.substr(name.find_last_of(" _-") + 1));
  if (word.ends_with('s')) word.pop_back();
  return word == "column" || word == "pillar";
}

bool IsArea(Role role) { return role == Role::kFloor || role == Role::kRegion; }

}  // namespace

uint32_t Parts::Intern(std::string_view kind, std::string_view name, bool is_listed) {
  const auto [entry, is_new] = indices_.try_emplace({kind, std::string(name)}, labels_.size());
  if (is_new) labels_.push_back({kind, std::string(name)});
  labels_[entry->second].is_listed |= is_listed;
  return entry->second;
}

std::vector<uint32_t> Parts::LabelsOf(Element element) {
  const std::string_view tag = element.document->TagOf(element.node);
  const std::string_view id = Trim(element.node.attribute("id").value());
  const std::string_view title = TitleOf(element.node);
  const bool is_group = tag == "g" || tag == "svg";
  const bool is_named_by_id = title.empty() && !id.empty() && !IsMadeUp(id);
  std::vector<uint32_t> labels;
  for (const std::string_view name : ClassesOf(element.node))
    labels.push_back(Intern("class", name, true));
  // Some editors put a whole name there, spaces and all.
  if (labels.size() > 1)
    labels.push_back(Intern("class", Trim(element.node.attribute("class").value()), false));
  if (!title.empty()) labels.push_back(Intern(is_group ? "layer" : "label", title, true));
  if (is_group && is_named_by_id) labels.push_back(Intern("layer", Unescaped(id), true));
  if (!id.empty()) labels.push_back(Intern("id", id, is_named_by_id && !is_group));
  return labels;
}

std::vector<uint32_t> Parts::LabelsAround(const Figure& figure) const {
  std::vector<uint32_t> labels;
  for (int32_t at = figure.instance; at >= 0; at = drawing_.instances[at].parent)
    labels.insert(labels.end(), of_instance_[at].rbegin(), of_instance_[at].rend());
  std::ranges::reverse(labels);
  return labels;
}

absl::Status Parts::Tally() {
  // The root's own id and class say nothing of any one shape.
  of_instance_.resize(drawing_.instances.size());
  for (size_t i = 1; i < of_instance_.size(); ++i) {
    of_instance_[i] = LabelsOf(drawing_.instances[i].element);
    SKULK_RETURN_IF_ERROR(job_.Expand(64 * std::ssize(of_instance_[i])));
  }
  for (const Figure& figure : drawing_.figures) {
    std::vector<uint32_t> labels = LabelsAround(figure);
    SKULK_RETURN_IF_ERROR(job_.Expand(16 * std::ssize(labels)));
    if (!figure.is_hidden && !figure.fill.empty())
      labels.push_back(Intern("fill", figure.fill, true));
    if (!figure.is_hidden && !figure.stroke.empty())
      labels.push_back(Intern("stroke", figure.stroke, true));
    std::ranges::sort(labels);
    labels.erase(std::ranges::unique(labels).begin(), labels.end());
    const Element element = drawing_.instances[figure.instance].element;
    const std::string_view noun = LocalName(element.node.name());
    for (const uint32_t index : labels)
      ++(figure.is_hidden ? labels_[index].hidden : labels_[index].shown)[noun];
  }
  return absl::OkStatus();
}

void Parts::DeclareLabels() {
  Catalogue& catalogue = job_.catalogue();
  const plans::Mentions mentions(job_.options());
  // "stroke:black" and "stroke:#000" are "stroke:#000000".
  std::multimap<std::string, std::string> spellings;
  for (const std::string& selector : mentions.whole()) {
    const size_t start = selector.find(':') + 1;
    const std::string colour = ParseColour(selector.substr(start)).value_or("");
    if (start > 0 && colour != selector.substr(start))
      spellings.emplace(selector.substr(0, start) + colour, selector.substr(start));
  }

  // Messages show the first few parts, so the kinds that say most come first.
  for (const std::string_view kind : {"layer", "class", "stroke", "fill", "label", "id"}) {
    const auto is_of_kind = [&](const Label& label) {
      return label.kind == kind && !(label.shown.empty() && label.hidden.empty());
    };
    int64_t listed = 0;
    for (Label& label : labels_) {
      if (!is_of_kind(label)) continue;
      const bool is_paint = kind == "stroke" || kind == "fill";
      const bool may_guess = label.is_listed && !is_paint;
      if ((label.is_listed && ++listed <= kMostListed) || mentions.Has(kind, label.name) ||
          (may_guess && RoleNamedBy(label.name) != Role::kNone))
        label.parts.push_back(catalogue.Declare(kind, label.name));
      const auto [first, last] = spellings.equal_range(fmt::format("{}:{}", kind, label.name));
      for (auto each = first; each != last; ++each)
        label.parts.push_back(catalogue.Declare(kind, each->second));
      for (const PartId part : label.parts) {
        if (!may_guess) catalogue.Guess(part, Role::kNone, "");
        if (label.shown.empty()) catalogue.MarkHidden(part);
        for (const auto& [noun, count] : label.shown.empty() ? label.hidden : label.shown)
          catalogue.Count(part, noun, count);
      }
    }
    if (listed > kMostListed) {
      job_.Remark(
          fmt::format("only {} of the {} parts of kind {} are listed, but any can be chosen",
                      kMostListed, listed, kind));
    }
  }
}

void Parts::Guess() {
  Catalogue& catalogue = job_.catalogue();
  const std::span<const Part> parts = catalogue.parts();
  const auto is_wall = [](const Part& part) { return part.role == Role::kWall; };
  // A hidden layer of walls is a collision layer if there is no other, and else a draft.
  const bool shows_walls = std::ranges::any_of(
      parts, [&](const Part& part) { return is_wall(part) && !part.is_hidden; });
  for (PartId id = 0; id < parts.size(); ++id) {
    if (shows_walls && NamesColumn(parts[id].name))
      catalogue.Guess(id, Role::kWall, "a column among walls is one too");
    if (parts[id].is_hidden && (shows_walls || !is_wall(parts[id])))
      catalogue.Guess(id, Role::kNone, "");
  }
  if (std::ranges::any_of(parts, is_wall) || HasSelectors(job_.options(), Role::kFloor)) return;

  // One ink, and nothing to tell its shapes apart by.
  std::vector<const Label*> inks;
  int64_t groupings = 0;
  for (const Label& label : labels_) {
    if (label.shown.empty()) continue;
    if (label.kind == "fill" || label.kind == "stroke") inks.push_back(&label);
    if (label.kind == "layer" || label.kind == "class") ++groupings;
  }
  // White is the paper, unless there is a dark fill for it to be cut out of.
  const auto is_fill = [](const Label* ink) { return ink->kind == "fill"; };
  if (std::ranges::count_if(inks, is_fill) == 1)
    std::erase_if(inks, [&](const Label* ink) { return is_fill(ink) && ink->name == "#ffffff"; });
  const auto is_the_ink = [&](const Label* ink) {
    return ink->name == inks[0]->name && IsDark(ink->name);
  };
  if (groupings > 1 || !std::ranges::all_of(inks, is_the_ink)) return;
  for (const Label* ink : inks)
    catalogue.Guess(ink->parts[0], Role::kWall, "everything is drawn in this one dark colour");
}

absl::Status Parts::Declare() {
  SKULK_RETURN_IF_ERROR(Tally());
  DeclareLabels();
  Guess();
  return absl::OkStatus();
}

Role Parts::RoleOf(const Figure& figure, Paint paint) const {
  const Catalogue& catalogue = job_.catalogue();
  std::vector<PartId> of_colour;
  const auto colour =
      indices_.find(paint == Paint::kFill ? std::pair(std::string_view("fill"), figure.fill)
                                          : std::pair(std::string_view("stroke"), figure.stroke));
  if (colour != indices_.end()) of_colour = labels_[colour->second].parts;

  std::vector<PartId> parts = of_colour;
  for (const uint32_t label : LabelsAround(figure))
    std::ranges::copy(labels_[label].parts, std::back_inserter(parts));
  if (figure.is_hidden) {
    // It takes a role only from a part that is hidden as a whole.
    std::erase_if(parts, [&](PartId id) {
      return !catalogue.parts()[id].is_hidden && catalogue.parts()[id].role != Role::kIgnored;
    });
    return catalogue.RoleOf(parts);
  }
  // A name says more than a colour, except that walls may be drawn among and around the rooms.
  const Role role = catalogue.RoleOf(parts);
  const bool is_colour_chosen =
      std::ranges::any_of(of_colour, [&](PartId id) { return catalogue.parts()[id].is_chosen; });
  return IsArea(role) && is_colour_chosen ? catalogue.RoleOf(of_colour) : role;
}

Parts::Owner Parts::OwnerOf(const Figure& figure, Role role) const {
  int32_t owner = figure.instance;
  for (int32_t at = figure.instance; at > 0; at = drawing_.instances[at].parent) {
    const pugi::xml_node node = drawing_.instances[at].element.node;
    const auto giver = std::ranges::find_if(of_instance_[at], [&](uint32_t label) {
      return job_.catalogue().RoleOf(labels_[label].parts) == role;
    });
    if (LocalName(node.name()) == "use") owner = at;
    if (giver == of_instance_[at].end()) continue;
    // A layer, or a group with a name in the plural, holds many.
    const bool holds_many = Lower(labels_[*giver].name).ends_with('s') ||
                            node.attribute("inkscape:groupmode").value() == std::string("layer");
    if (!holds_many) owner = at;
    // A symbol is one thing each time that it is used.
    const int32_t parent = drawing_.instances[owner].parent;
    if (LocalName(drawing_.instances[parent].element.node.name()) == "use") owner = parent;
    break;
  }
  const pugi::xml_node node = drawing_.instances[owner].element.node;
  const std::string_view id = node.attribute("id").value();
  if (!TitleOf(node).empty()) return {owner, std::string(TitleOf(node))};
  return {owner, IsMadeUp(id) ? "" : Unescaped(id)};
}

}  // namespace skulk::svg
