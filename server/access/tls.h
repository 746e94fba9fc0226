#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <grpcpp/security/server_credentials.h>

#include <memory>

namespace skulk {

// As PEM.
struct Certificates {
  std::string chain;
  std::string key;
  std::string client_authorities;  // Empty unless clients must show a certificate.
};

// Returns when the certificate expires. An error begins with the flag of the file at fault.
absl::StatusOr<absl::Time> CheckKeyPair(const std::string& chain, const std::string& key_pem);
absl::Status CheckAuthorities(const std::string& pem);

// Credentials whose certificates can be changed while they serve. gRPC's own watcher of files would
// drop good ones for a pair that is half replaced.
class TlsCredentials : public grpc::ServerCredentials {
 public:
  static std::shared_ptr<TlsCredentials> Make(bool is_mutual);

  // For the connections to come. It must be called before the server starts.
  virtual void Use(Certificates certificates) = 0;
  // The same pointer until they change.
  virtual std::shared_ptr<const Certificates> certificates() = 0;
};

}  // namespace skulk
