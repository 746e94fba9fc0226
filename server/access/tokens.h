// Bearer tokens. Their file holds only hashes; docs/security.md describes it.
#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace skulk {

using Scopes = unsigned;
inline constexpr Scopes kQueryScope = 1;
inline constexpr Scopes kAnalyseScope = 2;
inline constexpr Scopes kAdminScope = 4;  // It allows all that the others do.

absl::StatusOr<Scopes> ParseScopes(const std::vector<std::string>& names);
std::vector<std::string> NamesOf(Scopes scopes);

// What a token may do. Without tokens, every caller has this one as it stands.
struct Grant {
  std::string name;
  std::string sha256;
  Scopes scopes = kAdminScope;
  double calls_per_second = 0;  // These two are zero for no limit.
  int64_t queued_jobs = 0;
};

// Errors begin with the line or the key.
absl::StatusOr<std::vector<Grant>> ReadGrants(std::string_view bytes);
std::string WriteGrants(const std::vector<Grant>& grants);

// Of 256 random bits, which is why a plain hash is enough to keep it.
absl::StatusOr<std::string> NewToken();

// The tokens in force, and what each has left of its rate. Any thread may call it.
class Tokens {
 public:
  using Clock = std::chrono::steady_clock;

  void Replace(const std::vector<Grant>& grants);

  // It is UNAUTHENTICATED for an unknown hash.
  absl::StatusOr<Grant> Find(const std::string& sha256);
  bool Knows(const std::string& sha256) { return Find(sha256).ok(); }
  // The same, and counts a call. It is RESOURCE_EXHAUSTED past its rate.
  absl::StatusOr<Grant> Charge(const std::string& sha256, Clock::time_point now = Clock::now());

 private:
  struct Account {
    Grant grant;
    double calls_left;  // It holds up to a second's worth.
    Clock::time_point charged;
  };

  std::mutex mutex_;
  std::map<std::string, Account> accounts_;  // By hash.
};

}  // namespace skulk
