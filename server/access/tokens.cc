#include "server/access/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/rand.h>

#include <array>
#include <set>

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/formats/json_cursor.h"
#include "core/formats/strict_json.h"
#include "core/formats/text.h"
#include "server/access/caller.h"

namespace skulk {
namespace {

constexpr const char* kPrefix = "skulk_";
constexpr std::array<std::string_view, 3> kScopeNames = {"query", "analyse", "admin"};

bool HoldsAToken(std::string_view text) {
  const auto is_in_token = [](char each) {
    return absl::ascii_isalnum(each) || each == '-' || each == '_';
  };
  constexpr size_t kLength = 49;
  for (size_t at = 0; (at = text.find(kPrefix, at)) != std::string_view::npos; ++at) {
    const std::string_view word = text.substr(at, kLength);
    if (word.size() == kLength && std::ranges::all_of(word, is_in_token)) return true;
  }
  return false;
}

Grant GrantIn(const JsonCursor& given) {
  given.AllowKeys({"name", "sha256", "scopes", "calls_per_second", "queued_jobs"});
  Grant grant = {given["name"].Text()};
  given.Check(CheckLength(".name", grant.name));
  if (grant.name.empty()) given["name"].Fail("give one");
  grant.sha256 = Lower(given["sha256"].Text());
  if (grant.sha256.size() != 64 || !std::ranges::all_of(grant.sha256, absl::ascii_isxdigit)) {
    given["sha256"].Fail("give the token's hash, as 64 hexadecimal digits");
  }
  std::vector<std::string> names;
  for (const JsonCursor& name : given["scopes"].Items()) names.push_back(name.Text());
  const absl::StatusOr<Scopes> scopes = ParseScopes(names);
  given["scopes"].Check(Within(": ", scopes.status()));
  grant.scopes = scopes.value_or(0);
  if (const JsonCursor rate = given["calls_per_second"]) grant.calls_per_second = rate.Number();
  given.Check(CheckNotNegative(".calls_per_second", grant.calls_per_second));
  if (const JsonCursor jobs = given["queued_jobs"]) {
    grant.queued_jobs = static_cast<int64_t>(jobs.Count(INT32_MAX));
  }
  return grant;
}

}  // namespace

absl::StatusOr<Scopes> ParseScopes(const std::vector<std::string>& names) {
  Scopes scopes = 0;
  for (const std::string& each : names) {
    const std::string name = Lower(Trim(each));
    const auto* found = std::ranges::find(kScopeNames, name == "analyze" ? "analyse" : name);
    if (found == kScopeNames.end()) {
      return InvalidArgument("{} is none of query, analyse and admin", Quoted(each));
    }
    scopes |= 1U << (found - kScopeNames.begin());
  }
  if (scopes == 0) return InvalidArgument("give some of query, analyse and admin");
  return scopes;
}

std::vector<std::string> NamesOf(Scopes scopes) {
  std::vector<std::string> names;
  for (size_t i = 0; i < kScopeNames.size(); ++i) {
    if ((scopes & (1U << i)) != 0) names.emplace_back(kScopeNames[i]);
  }
  return names;
}

absl::StatusOr<std::vector<Grant>> ReadGrants(std::string_view bytes) {
  SKULK_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  // Before any message could quote it.
  if (HoldsAToken(text)) {
    return InvalidArgument("it must hold hashes, not tokens; make it with skulkd add-token");
  }
  SKULK_ASSIGN_OR_RETURN(const nlohmann::json json, ParseStrictJson(text, 1'000'000));
  absl::Status status;
  const JsonCursor root(json, status);
  root.AllowKeys({"tokens"});
  if (!root["tokens"]) root["tokens"].Fail("is missing");
  std::vector<Grant> grants;
  std::set<std::string> hashes;
  std::set<std::string> names;
  for (const JsonCursor& given : root["tokens"].Items()) {
    const Grant& grant = grants.emplace_back(GrantIn(given));
    if (!hashes.insert(grant.sha256).second) given["sha256"].Fail("another token has it too");
    if (!names.insert(grant.name).second) given["name"].Fail("another token has it too");
  }
  SKULK_RETURN_IF_ERROR(status);
  return grants;
}

std::string WriteGrants(const std::vector<Grant>& grants) {
  nlohmann::ordered_json tokens = nlohmann::ordered_json::array();
  for (const Grant& grant : grants) {
    nlohmann::ordered_json entry = {
        {"name", grant.name}, {"sha256", grant.sha256}, {"scopes", NamesOf(grant.scopes)}};
    if (grant.calls_per_second > 0) entry["calls_per_second"] = grant.calls_per_second;
    if (grant.queued_jobs > 0) entry["queued_jobs"] = grant.queued_jobs;
    tokens.push_back(std::move(entry));
  }
  return nlohmann::ordered_json({{"tokens", tokens}}).dump(2) + "\n";
}

absl::StatusOr<std::string> NewToken() {
  std::array<unsigned char, 32> bytes = {};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) {
    return absl::InternalError("the system has no random numbers to give");
  }
  return kPrefix + absl::WebSafeBase64Escape(std::string(bytes.begin(), bytes.end()));
}

void Tokens::Replace(const std::vector<Grant>& grants) {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, Account> accounts;
  for (const Grant& grant : grants) {
    const auto known = accounts_.find(grant.sha256);
    Account& account = accounts[grant.sha256] =
        known == accounts_.end() ? Account{{}, kMaxMagnitude} : known->second;
    account.grant = grant;
  }
  accounts_ = std::move(accounts);
}

absl::StatusOr<Grant> Tokens::Find(const std::string& sha256) {
  const std::scoped_lock lock(mutex_);
  const auto found = accounts_.find(sha256);
  if (found == accounts_.end()) return UnknownToken();
  return found->second.grant;
}

absl::StatusOr<Grant> Tokens::Charge(const std::string& sha256, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  const auto found = accounts_.find(sha256);
  if (found == accounts_.end()) return UnknownToken();
  auto& [grant, calls_left, charged] = found->second;
  const double rate = grant.calls_per_second;
  if (rate == 0) return grant;
  const double seconds = std::max(0.0, std::chrono::duration<double>(now - charged).count());
  charged = std::max(charged, now);
  calls_left = std::min(std::max(rate, 1.0), calls_left + seconds * rate);
  if (calls_left < 1) {
    return TooLarge("the token {} is past its {:g} calls a second; slow down", Quoted(grant.name),
                    rate);
  }
  calls_left -= 1;
  return grant;
}

}  // namespace skulk
