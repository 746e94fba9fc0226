// Not tinygltf: its version 2.7 silently drops a mesh or its indices if their number is written as
// 1.0, and refuses a .bin file longer than its byteLength and sparse indices with no bufferView,
// all of which the specification allows. It also asks for every texture and every unused buffer.
#include "core/import/mesh/gltf.h"

#include <cstring>

#include "core/base/status.h"
#include "core/formats/strict_json.h"
#include "core/formats/text.h"
#include "core/import/mesh/gltf_scene.h"
#include "core/import/words.h"

namespace skulk::meshes {
namespace {

constexpr int64_t kMostJsonValues = 10'000'000;
constexpr std::string_view kBinaryChunk("BIN\0", 4);

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

absl::StatusOr<Chunks> SplitGlb(std::string_view bytes) {
  const auto word_at = [&](size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
  };
  if (bytes.size() < 20) return InvalidArgument("the GLB is cut short within its header");
  if (word_at(4) != 2) {
    return InvalidArgument("GLB version {} is not supported; export as glTF 2.0", word_at(4));
  }
  if (word_at(8) > bytes.size()) {
    return InvalidArgument("the GLB is cut short: it has {} of {} bytes", bytes.size(), word_at(8));
  }
  bytes = bytes.substr(12, std::max(word_at(8), 12U) - 12);
  Chunks chunks;
  while (bytes.size() >= 8) {
    const size_t length = word_at(0);
    if (length > bytes.size() - 8) return InvalidArgument("a chunk runs past the end of the GLB");
    const std::string_view type = bytes.substr(4, 4);
    if (type == "JSON" && chunks.json.empty()) chunks.json = bytes.substr(8, length);
    if (type == kBinaryChunk && !chunks.binary) chunks.binary = bytes.substr(8, length);
    bytes.remove_prefix(8 + length);
  }
  // Some exporters pad with zeros instead of spaces.
  while (chunks.json.ends_with('\0')) chunks.json.remove_suffix(1);
  if (chunks.json.empty()) return InvalidArgument("the GLB has no JSON chunk");
  return chunks;
}

// Whether a file that requires it has the same shapes without it, or it is read here.
bool IsHarmless(std::string_view extension) {
  return ContainsAny(extension, {"texture", "material", "light", "image", "technique", "shader",
                                 "audio", "animation", "xmp"}) ||
         ContainsAny(extension, {"physics", "collider", "implicit_shapes", "interactivity"}) ||
         ContainsAny(extension, {"khr_node_", "msft_lod", "khr_blend", "single_root",
                                 "mesh_quantization", "mesh_gpu_instancing", "cesium_rtc"});
}

absl::Status CheckSupported(const JsonCursor& root) {
  const nlohmann::json& version = root["asset"]["version"].json();
  const std::string number = version.is_string() ? version.get<std::string>() : version.dump();
  if (!version.is_null() && number != "2" && !number.starts_with("2.")) {
    return InvalidArgument("glTF {} is not supported; export as glTF 2.0", Legible(number, 20));
  }
  const nlohmann::json& least = root["asset"]["minVersion"].json();
  if (least.is_string() && least != "2.0") {
    return InvalidArgument(
        "it needs glTF {} (minVersion), which is not supported; export as glTF 2.0",
        Legible(least.get<std::string>(), 20));
  }
  for (const JsonCursor& each : root["extensionsRequired"].Items()) {
    const std::string name = each.Text();
    if (name == "KHR_draco_mesh_compression" || name.ends_with("_meshopt_compression")) {
      return InvalidArgument("{} compression ({}) is not supported; export without compression",
                             name.ends_with("_meshopt_compression") ? "meshopt" : "Draco",
                             Legible(name, 60));
    }
    if (!IsHarmless(name)) {
      return InvalidArgument("it requires the extension {}, which is not supported", Quoted(name));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Model> ReadDocument(const nlohmann::json& json,
                                   std::optional<std::string_view> binary, ImportJob& job) {
  absl::Status status;
  const JsonCursor root(json, status);
  SKULK_RETURN_IF_ERROR(CheckSupported(root));
  job.frame().units = "m";
  return ReadGltfScene(root, status, binary, job);
}

}  // namespace

bool IsGltf(const Specimen& specimen) {
  const nlohmann::json* json = specimen.json;
  if (json == nullptr || !json->is_object()) return false;
  return (json->contains("asset") && json->at("asset").contains("version")) ||
         (json->contains("accessors") && json->contains("meshes"));
}

bool IsGlb(const Specimen& specimen) { return specimen.bytes.starts_with("glTF"); }

absl::StatusOr<Model> ReadGltf(const Specimen& specimen, ImportJob& job) {
  if (specimen.json != nullptr) return ReadDocument(*specimen.json, std::nullopt, job);
  SKULK_ASSIGN_OR_RETURN(const Chunks chunks, SplitGlb(specimen.bytes));
  SKULK_ASSIGN_OR_RETURN(const std::string text, DecodeText(chunks.json));
  SKULK_ASSIGN_OR_RETURN(const nlohmann::json json, ParseStrictJson(text, kMostJsonValues));
  return ReadDocument(json, chunks.binary, job);
}

}  // namespace skulk::meshes
