#include "core/import/mesh/casting.h"

#include <absl/strings/ascii.h>

#include "core/base/status.h"
#include "core/formats/text.h"

namespace skulk::meshes {
namespace {

constexpr size_t kMostGuessedPoints = 1000;

// In small letters, without the number that an editor gives to a copy: "door" for "Door.001".
std::string StemOf(std::string_view name) {
  return Lower(name.substr(0, name.find_last_not_of("0123456789 ._-()") + 1));
}

bool IsNavmeshName(std::string_view name) {
  std::string letters = Lower(name);
  std::erase_if(letters, [](char each) { return !absl::ascii_isalpha(each); });
  return letters == "nav" || letters.find("navmesh") != std::string::npos ||
         letters.find("navigationmesh") != std::string::npos;
}

// Godot takes a hint at the end of a name after - or _, and anywhere in it after $.
bool HasHint(std::string_view stem, const std::string& hint) {
  return stem.ends_with("-" + hint) || stem.ends_with("_" + hint) ||
         stem.find("$" + hint) != std::string_view::npos;
}

// If it is named as a collider, the names, in small letters, that the visible node which it is for
// may have, the likeliest first.
std::vector<std::string> TwinsOf(std::string_view name) {
  const std::string lower = Lower(name);
  for (const std::string_view prefix : {"ucx_", "ubx_", "ucp_", "usp_"}) {
    if (!lower.starts_with(prefix)) continue;
    // Unreal numbers the colliders of one mesh, whose own name may end in a number too.
    const std::string twin = lower.substr(prefix.size());
    const size_t mark = twin.find_last_not_of("0123456789");
    const bool is_numbered = mark != std::string::npos && (twin[mark] == '_' || twin[mark] == '.');
    const std::string unnumbered = is_numbered ? twin.substr(0, mark) : twin;
    return {twin, twin + "_lod0", unnumbered, unnumbered + "_lod0"};
  }
  const std::string stem = StemOf(name);
  for (const std::string suffix : {"convcolonly", "colonly", "collider", "collision"}) {
    if (const size_t at = lower.find("$" + suffix); at != std::string::npos) {
      return {lower.substr(0, at) + lower.substr(at + 1 + suffix.size()), lower.substr(0, at)};
    }
    if (!stem.ends_with(suffix)) continue;
    std::string twin = stem.substr(0, stem.size() - suffix.size());
    twin.resize(twin.find_last_not_of("-_ .") + 1);
    return {twin + lower.substr(stem.size()), twin, twin + "mesh", twin + "_mesh"};
  }
  return {};
}

void GuessFromName(PartId part, Catalogue& catalogue) {
  const std::string name = catalogue.parts()[part].name;
  const std::string stem = StemOf(name);
  const std::string lower = Lower(name);
  const size_t lod = lower.rfind("_lod");
  if (HasHint(stem, "noimp") || HasHint(stem, "occonly")) {
    catalogue.Guess(part, Role::kIgnored, "Godot does not show a node with that suffix");
  } else if (stem.ends_with("_lod") && lower.find_first_of("123456789", lod) == lod + 4) {
    catalogue.Guess(part, Role::kIgnored, "it is a coarser level of detail");
  } else if (std::ranges::any_of(std::array{"skybox", "skydome", "skysphere", "sky_sphere"},
                                 [&](const char* sky) { return stem.ends_with(sky); }) ||
             stem == "sky") {
    catalogue.Guess(part, Role::kIgnored, "its name says that it is the sky");
  } else if (IsNavmeshName(name)) {
    // Those two are the volume within which one is built.
    if (lower.find("bounds") == std::string::npos && lower.find("modifier") == std::string::npos) {
      catalogue.Guess(part, Role::kFloor, "its name says that it is a navmesh");
    } else {
      catalogue.Guess(part, Role::kIgnored, "it is a volume for building a navmesh");
    }
  } else if (HasHint(stem, "col") || HasHint(stem, "convcol") || HasHint(stem, "rigid")) {
    const Role role = RoleNamedBy(name.substr(0, stem.find_last_of("-_$")));
    catalogue.Guess(part, role, "its name says so");
  }
}

class Caster {
 public:
  Caster(const Model& model, ImportJob& job)
      : model_(model), job_(job), catalogue_(job.catalogue()), held_(model.nodes.size()) {}

  absl::StatusOr<Cast> Run() {
    Count();
    for (PartId part = 0; part < catalogue_.parts().size(); ++part) GuessFromName(part, catalogue_);
    TakeBackGuesses();
    SKULK_RETURN_IF_ERROR(job_.Decide());
    for (const Piece& piece : model_.pieces) cast_.pieces.push_back(UseOf(piece));
    PreferColliders();
    ChooseFloors();
    if (HasSelectors(job_.options(), Role::kFloor) && !cast_.is_floor_given) {
      return FailedPrecondition("floors: what was chosen has no triangles; choose from {}",
                                catalogue_.Choices());
    }
    CastNodes();
    Explain();
    return std::move(cast_);
  }

 private:
  struct Holdings {
    int64_t triangles = 0;
    int64_t lines = 0;
    int64_t points = 0;
    bool has_children = false;
    bool has_own_triangles = false;
  };

  const Part& PartOf(uint32_t node) const { return catalogue_.parts()[model_.nodes[node].part]; }

  void Count() {
    for (const Piece& piece : model_.pieces) {
      const Geometry& geometry = model_.geometries[piece.geometry];
      held_[piece.node].triangles += std::ssize(geometry.triangles);
      held_[piece.node].lines += std::ssize(geometry.lines);
      held_[piece.node].has_own_triangles |= !geometry.triangles.empty();
      if (!piece.material) continue;
      catalogue_.Count(*piece.material, "triangle", std::ssize(geometry.triangles));
      catalogue_.Count(*piece.material, "line", std::ssize(geometry.lines));
    }
    for (size_t i = model_.nodes.size(); i-- > 0;) {
      const Node& node = model_.nodes[i];
      Holdings& held = held_[i];
      if (!held.has_children && held.triangles + held.lines == 0) held.points = 1;
      catalogue_.Count(node.part, "triangle", held.triangles);
      catalogue_.Count(node.part, "line", held.lines);
      catalogue_.Count(node.part, "point", held.points);
      if (node.parent == kNoIndex) continue;
      Holdings& parent = held_[node.parent];
      parent.triangles += held.triangles;
      parent.lines += held.lines;
      parent.points += held.points;
      parent.has_children = true;
    }
  }

  // Names that say less of a mesh than they would of a layer.
  void TakeBackGuesses() {
    for (uint32_t node = 0; node < model_.nodes.size(); ++node) {
      const Role role = PartOf(node).role;
      const Holdings& held = held_[node];
      const bool is_road = role == Role::kRoute && held.has_own_triangles;
      const bool is_waypoint = role == Role::kRoute && !held.has_children && held.lines == 0;
      // Unity bakes a navmesh from what is below a node that is often named for it.
      const bool is_surface = role == Role::kFloor && !held.has_own_triangles;
      if (is_road || is_waypoint || is_surface) {
        catalogue_.Guess(model_.nodes[node].part, Role::kNone, "");
      }
    }
    for (const Piece& piece : model_.pieces) {
      if (piece.material && catalogue_.parts()[*piece.material].role == Role::kRoute) {
        catalogue_.Guess(*piece.material, Role::kNone, "");
      }
    }
  }

  // As Catalogue::RoleOf, but a guess of a wall says only that it is scenery, and so yields to any
  // other; and a node's name says more than a material's. It is kIgnored if any part is.
  Use Resolve(uint32_t node, std::optional<PartId> material) const {
    Use use = {.owner = node};
    int best = 0;
    const auto consider = [&](const Part& part, uint32_t owner, int rank_of_guess) {
      int rank = part.role == Role::kWall ? 1 : rank_of_guess;
      if (part.is_chosen) rank = 4;
      if (part.role == Role::kIgnored) rank = 5;
      if (part.role == Role::kNone || rank <= best) return;
      best = rank;
      use = {.role = part.role, .is_chosen = part.is_chosen, .owner = owner};
    };
    if (material) consider(catalogue_.parts()[*material], node, 2);
    for (uint32_t at = node, below = node; at != kNoIndex;
         below = std::exchange(at, model_.nodes[at].parent)) {
      consider(PartOf(at), IsPlural(PartOf(at).name) ? below : at, 3);
    }
    return use;
  }

  Use UseOf(const Piece& piece) const {
    Use use = Resolve(piece.node, piece.material);
    const bool is_optional = model_.nodes[piece.node].is_optional && has_scenery_;
    if (use.role == Role::kIgnored || (is_optional && !use.is_chosen)) return {};
    if (use.role == Role::kNone && model_.nodes[piece.node].is_hidden &&
        TwinsOf(PartOf(piece.node).name).empty()) {
      return {};
    }
    const Geometry& geometry = model_.geometries[piece.geometry];
    if (use.role == Role::kNone && held_[piece.node].triangles == 0 && !geometry.lines.empty() &&
        !HasSelectors(job_.options(), Role::kRoute)) {
      return {.role = Role::kRoute, .owner = piece.node};
    }
    if (use.role == Role::kNone || use.role == Role::kWall) {
      use.may_be_floor = true;
      use.role =
          use.is_chosen || !HasSelectors(job_.options(), Role::kWall) ? Role::kWall : Role::kNone;
    }
    if (use.role == Role::kFloor) {
      use.is_navmesh = !use.is_chosen || IsNavmeshName(PartOf(use.owner).name);
    }
    return use;
  }

  // A collider stands in for the visible node that it is named after, unless that has a role.
  void PreferColliders() {
    std::map<std::string, std::vector<size_t>> visible;
    std::vector<std::pair<size_t, std::vector<std::string>>> colliders;
    for (size_t i = 0; i < model_.pieces.size(); ++i) {
      if (cast_.pieces[i].role == Role::kNone) continue;
      const std::string& name = PartOf(model_.pieces[i].node).name;
      if (std::vector<std::string> twins = TwinsOf(name); !twins.empty()) {
        colliders.emplace_back(i, std::move(twins));
      } else {
        visible[Lower(name)].push_back(i);
      }
    }
    std::map<std::string, bool> replaced;
    for (const auto& [collider, twins] : colliders) {
      auto found = visible.end();
      for (const std::string& name : twins) {
        if (found == visible.end()) found = visible.find(name);
      }
      if (found == visible.end() || cast_.pieces[collider].role != Role::kWall) continue;
      const auto [entry, is_new] = replaced.try_emplace(found->first);
      if (is_new) entry->second = Replace(found->second);
      if (!entry->second && !cast_.pieces[collider].is_chosen) cast_.pieces[collider] = {};
    }
  }

  bool Replace(const std::vector<size_t>& pieces) {
    const bool is_plain = std::ranges::all_of(pieces, [&](size_t i) {
      return cast_.pieces[i].role == Role::kWall && !cast_.pieces[i].is_chosen;
    });
    if (!is_plain) return false;
    for (const size_t i : pieces) cast_.pieces[i] = {};
    catalogue_.Guess(model_.nodes[model_.pieces[pieces[0]].node].part, Role::kIgnored,
                     "a collider that is named after it stands in for it");
    return true;
  }

  void ChooseFloors() {
    for (size_t i = 0; i < model_.pieces.size(); ++i) {
      const bool has_faces = !model_.geometries[model_.pieces[i].geometry].triangles.empty();
      cast_.is_floor_given |= has_faces && cast_.pieces[i].role == Role::kFloor;
    }
    if (!cast_.is_floor_given) return;
    for (Use& use : cast_.pieces) use.may_be_floor = use.role == Role::kFloor;
  }

  void CastNodes() {
    const auto empties =
        static_cast<size_t>(std::ranges::count(model_.nodes, true, &Node::is_empty));
    const bool guesses_points =
        !HasSelectors(job_.options(), Role::kPoint) && empties <= kMostGuessedPoints;
    cast_.nodes.resize(model_.nodes.size());
    for (uint32_t i = 0; i < model_.nodes.size(); ++i) {
      if (held_[i].has_children || held_[i].lines > 0) continue;
      const Node& node = model_.nodes[i];
      const Use use = Resolve(i, std::nullopt);
      if (use.role == Role::kRoute && node.parent != kNoIndex) {
        cast_.nodes[i] = {.role = Role::kRoute, .is_chosen = use.is_chosen, .owner = node.parent};
      } else if (use.role == Role::kPoint && held_[i].triangles == 0) {
        cast_.nodes[i] = {.role = Role::kPoint, .is_chosen = true, .owner = i};
      } else if (use.role == Role::kNone && node.is_empty && guesses_points) {
        cast_.nodes[i] = {.role = Role::kPoint, .owner = i};
      }
    }
  }

  // So that the list of parts says what became of those whose names say nothing.
  void Explain() {
    const auto explain = [&](uint32_t node, Role role, const char* reason) {
      if (PartOf(node).role == Role::kNone) catalogue_.Guess(model_.nodes[node].part, role, reason);
    };
    for (size_t i = 0; i < model_.pieces.size(); ++i) {
      const uint32_t node = model_.pieces[i].node;
      const Use& use = cast_.pieces[i];
      if (use.role == Role::kWall && held_[node].has_own_triangles) {
        explain(node, Role::kWall, "it is scenery: its slope and its height say what it blocks");
      } else if (use.role == Role::kRoute && held_[node].triangles == 0) {
        explain(node, Role::kRoute, "it has only lines");
      } else if (use.role == Role::kNone && model_.nodes[node].is_optional) {
        explain(node, Role::kIgnored, "it is a physics shape or a character, and was not chosen");
      } else if (use.role == Role::kNone && model_.nodes[node].is_hidden) {
        explain(node, Role::kIgnored, "it is not visible, and was not chosen");
      }
    }
    for (uint32_t node = 0; node < model_.nodes.size(); ++node) {
      if (cast_.nodes[node].role == Role::kPoint)
        explain(node, Role::kPoint, "it is an empty node");
    }
  }

  const Model& model_;
  ImportJob& job_;
  Catalogue& catalogue_;
  std::vector<Holdings> held_;  // By node, with all that is below it.
  bool has_scenery_ = std::ranges::any_of(
      model_.pieces, [&](const Piece& each) { return !model_.nodes[each.node].is_optional; });
  Cast cast_;
};

}  // namespace

absl::StatusOr<Cast> CastRoles(const Model& model, ImportJob& job) {
  return Caster(model, job).Run();
}

bool IsPlural(std::string_view name) {
  return name.ends_with('S') || (name.ends_with('s') && !name.ends_with("ss"));
}

}  // namespace skulk::meshes
