// Drives the C++ client for tests/system/libraries, whose drivers.py gives the protocol.
#include <google/protobuf/util/json_util.h>

#include <array>
#include <chrono>
#include <fstream>
#include <future>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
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
  MatchOptions options;
  options.token = given.value("token", options.token);
  options.kept_ticks = given.value("keptTicks", options.kept_ticks);
  options.silence_seconds = given.value("silenceSeconds", options.silence_seconds);
  options.match_id = given.value("matchId", options.match_id);
  if (given.contains("rootCertificate")) {
    std::ifstream file(given["rootCertificate"].get<std::string>());
    options.credentials =
        grpc::SslCredentials({.pem_root_certs = {std::istreambuf_iterator<char>(file), {}}});
  }
  const auto address = given.at("address").get<std::string>();
  if (given.contains("levelId")) return {address, given["levelId"].get<std::string>(), options};
  return {address, FromJson<v1::LevelDefinition>(given.at("definition")), options};
}

Json ToJson(const Latest& latest) {
  return {{"answer", latest.answer ? ToJson(*latest.answer) : nullptr},
          {"expired", latest.expired},
          {"error", ToJson(latest.error)},
          {"connected", latest.connected}};
}

Json ToJson(const std::shared_future<WarmOutcome>& warming) {
  if (warming.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return nullptr;
  const auto& [answer, error] = warming.get();
  return {{"answer", error.ok() ? ToJson(answer) : nullptr}, {"error", ToJson(error)}};
}

class Driver {
 public:
  Json Obey(const std::string& verb, const Json& given) {
    if (verb == "warmed") return {{"outcome", ToJson(warming_)}};
    if (verb == "open") {
      match_ = Open(given);
    } else if (verb == "close") {
      match_.reset();
    } else if (match_) {
      return Play(*match_, verb, given);
    } else {
      throw std::invalid_argument("no match is open");
    }
    return Json::object();
  }

 private:
  Json Play(Match& match, const std::string& verb, const Json& given) {
    if (verb == "send") return {{"tick", match.Send(FromJson<v1::TickRequest>(given))}};
    if (verb == "latest") return ToJson(match.Latest(given.get<double>()));
    if (verb == "position") {
      const std::optional<v1::Point> position =
          match.Position(given.at("id").get<std::string>(), given.at("time").get<double>());
      return {{"position", position ? ToJson(*position) : nullptr}};
    }
    if (verb == "warm") {
      warming_ = match.Warm(FromJson<v1::WarmLevelRequest>(given));
    } else if (verb != "save") {
      throw std::invalid_argument("there is no command " + verb);
    } else if (const grpc::Status status = match.Save(given.get<std::string>()); !status.ok()) {
      return {{"error", ToJson(status)}};
    }
    return Json::object();
  }

  std::optional<Match> match_;
  std::shared_future<WarmOutcome> warming_;
};

void Drive() {
  Driver driver;
  // Reading std::cin flushes std::cout.
  for (std::string line; std::getline(std::cin, line);) {
    const Json command = Json::parse(line);
    std::cout << driver.Obey(command.begin().key(), command.front()) << '\n';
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
