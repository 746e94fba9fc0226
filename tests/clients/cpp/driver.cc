// Drives the C++ client for tests/system/test_clients.py; client_drivers.py gives the protocol.
#include <google/protobuf/util/json_util.h>

#include <array>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "skulk/client/match.h"

namespace skulk::client {
namespace {

using Json = nlohmann::json;

constexpr std::array kCodeNames = {
    "OK",        "CANCELLED",      "UNKNOWN",           "INVALID_ARGUMENT",   "DEADLINE_EXCEEDED",
    "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION",
    "ABORTED",   "OUT_OF_RANGE",   "UNIMPLEMENTED",     "INTERNAL",           "UNAVAILABLE",
    "DATA_LOSS", "UNAUTHENTICATED"};

template <typename Message>
Message FromJson(const Json& json) {
  Message message;
  const auto status = google::protobuf::util::JsonStringToMessage(json.dump(), &message);
  if (!status.ok()) throw std::invalid_argument(status.ToString());
  return message;
}

Json ToJson(const google::protobuf::Message& message) {
  std::string text;
  const auto status = google::protobuf::util::MessageToJsonString(message, &text);
  if (!status.ok()) throw std::invalid_argument(status.ToString());
  return Json::parse(text);
}

Json ToJson(const grpc::Status& status) {
  if (status.ok()) return nullptr;
  return {{"code", kCodeNames.at(status.error_code())}, {"message", status.error_message()}};
}

Match Open(const Json& given) {
  Options options;
  options.token = given.value("token", options.token);
  options.kept_ticks = given.value("keptTicks", options.kept_ticks);
  options.silence_seconds = given.value("silenceSeconds", options.silence_seconds);
  if (given.contains("rootCertificate")) {
    std::ifstream file(given["rootCertificate"].get<std::string>());
    options.credentials =
        grpc::SslCredentials({.pem_root_certs = {std::istreambuf_iterator<char>(file), {}}});
  }
  const auto address = given.at("address").get<std::string>();
  if (given.contains("levelId")) return {address, given["levelId"].get<std::string>(), options};
  return {address, FromJson<v1::LevelDefinition>(given.at("definition")), options};
}

Json Obey(Match& match, const std::string& verb, const Json& given) {
  if (verb == "poll") {
    const State state = match.Latest(given.get<double>());
    return {{"answer", state.answer ? ToJson(*state.answer) : nullptr},
            {"expired", state.expired},
            {"error", ToJson(state.error)},
            {"connected", state.connected}};
  }
  if (verb == "where") {
    const std::optional<v1::Point> position =
        match.Where(given.at("id").get<std::string>(), given.at("time").get<double>());
    return {{"position", position ? ToJson(*position) : nullptr}};
  }
  if (verb == "send") {
    match.Send(FromJson<v1::TickRequest>(given));
  } else if (verb == "warm") {
    match.Warm(FromJson<v1::WarmLevelRequest>(given));
  } else if (verb != "save") {
    throw std::invalid_argument("there is no command " + verb);
  } else if (const grpc::Status status = match.Save(given.get<std::string>()); !status.ok()) {
    return {{"error", ToJson(status)}};
  }
  return Json::object();
}

void Drive() {
  std::string line;
  if (!std::getline(std::cin, line)) return;
  Match match = Open(Json::parse(line).at("open"));
  // Reading std::cin flushes std::cout.
  std::cout << "{}\n";
  while (std::getline(std::cin, line)) {
    const Json command = Json::parse(line);
    std::cout << Obey(match, command.begin().key(), command.front()) << '\n';
  }
}

}  // namespace
}  // namespace skulk::client

int main() {
  try {
    skulk::client::Drive();
  } catch (const std::exception& exception) {
    std::cerr << "cpp_client_driver: " << exception.what() << '\n';
    return 1;
  }
}
