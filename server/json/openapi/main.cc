// Writes the gateway's OpenAPI file, as part of the build.
// usage: write_openapi DESCRIPTOR_SET OUTPUT
#include <google/protobuf/descriptor.pb.h>

#include <fstream>
#include <iostream>
#include <stdexcept>

#include "server/json/openapi/comments.h"
#include "server/json/openapi/document.h"

namespace skulk::openapi {
namespace {

constexpr char kIntroduction[] = R"(
A stealth-AI service for games. This is its gRPC API as `skulkd --http` serves it, in protobuf's
JSON. Coordinates are in the level's plane and in its author's units. Angles are degrees from +x
towards +y, and times are seconds.)";

constexpr char kAboutJson[] = R"(
The schemas give the form of replies, which leave out only absent objects and optional fields that
are not set. A request may leave out any key, and may also spell keys in snake_case, give 64-bit
integers and enums as numbers, and give `null` for a default. An unknown key is an error. Chunks
join into a file, or into a message in protobuf's binary form.)";

constexpr char kAboutSockets[] = R"(
Any call can be made over a WebSocket at its path, with a message in each frame. If it fails, the
last frame is a `StreamError`, and the close code is 4000 plus gRPC's code.)";

constexpr char kAboutTokens[] = R"(
Needed if the server has `--tokens`. A WebSocket may instead ask for the subprotocols `skulk` and
`bearer.TOKEN`.)";

Json Tags(Files files) {
  Json tags;
  for (const auto* file : files) {
    for (int i = 0; i < file->service_count(); ++i) {
      const auto& service = *file->service(i);
      tags.push_back({{"name", service.name()}, {"description", CommentOn(service)}});
    }
  }
  tags.push_back({{"name", "Health"}, {"description", "For probes and load balancers."}});
  return tags;
}

Json Document(Files files) {
  const Json info = {
      {"title", "Skulk"},
      {"version", SKULK_VERSION},
      {"description", Paragraphs({Prose(kIntroduction), Prose(kAboutJson), Prose(kAboutSockets)})},
      {"license", {{"name", "Apache License 2.0"}, {"identifier", "Apache-2.0"}}}};
  const Json server = {{"url", "/"}};
  const Json with_token = {{"bearer", Json::array()}};
  const Json bearer = {
      {"type", "http"}, {"scheme", "bearer"}, {"description", Prose(kAboutTokens)}};
  const Json error = {{"description", "The call failed. The HTTP status follows from the code."},
                      {"content", {{"application/json", {{"schema", SchemaCalled("Error")}}}}}};
  return {{"openapi", "3.1.0"},
          {"info", info},
          {"servers", Json::array({server})},
          {"security", Json::array({with_token, Json::object()})},
          {"tags", Tags(files)},
          {"paths", Paths(files)},
          {"components",
           {{"securitySchemes", {{"bearer", bearer}}},
            {"responses", {{"Error", error}}},
            {"schemas", Schemas(files)}}}};
}

void Write(const std::string& input_path, const std::string& output_path) {
  google::protobuf::FileDescriptorSet set;
  std::ifstream input(input_path, std::ios::binary);
  if (!input || !set.ParseFromIstream(&input)) {
    throw std::runtime_error(input_path + " is not a set of descriptors");
  }
  google::protobuf::DescriptorPool pool;
  std::vector<const google::protobuf::FileDescriptor*> files;
  for (const auto& description : set.file()) {
    const auto* file = pool.BuildFile(description);
    if (file == nullptr) throw std::runtime_error(description.name() + " lacks an import");
    if (file->package() == "skulk.v1") files.push_back(file);
  }
  std::ofstream output(output_path, std::ios::binary);
  output << Document(files).dump(1) << '\n';
  if (!output.flush()) throw std::runtime_error(output_path + " could not be written");
}

}  // namespace
}  // namespace skulk::openapi

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("give a descriptor set and the file to write");
    skulk::openapi::Write(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& exception) {
    std::cerr << "write_openapi: " << exception.what() << '\n';
    return 1;
  }
}
