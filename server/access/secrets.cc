#include "server/access/secrets.h"

#include "core/base/status.h"
#include "server/telemetry/log.h"

namespace skulk {

absl::StatusOr<std::unique_ptr<Secrets>> Secrets::Read(const AccessOptions& options) {
  auto secrets = std::make_unique<Secrets>();
  Secrets& self = *secrets;
  if (!options.tls_cert.empty()) {
    const bool is_mutual = !options.tls_client_ca.empty();
    self.tls_ = TlsCredentials::Make(is_mutual);
    const auto take = [&self, is_mutual](const std::vector<std::string>& pems) -> absl::Status {
      const Certificates certificates = {pems[0], pems[1], pems[2]};
      if (is_mutual) {
        SKULK_RETURN_IF_ERROR(
            Within("--tls-client-ca: ", CheckAuthorities(certificates.client_authorities)));
      }
      SKULK_ASSIGN_OR_RETURN(self.expiry_, CheckKeyPair(certificates.chain, certificates.key));
      self.tls_->Use(certificates);
      return absl::OkStatus();
    };
    self.files_.emplace(
        "tls", WatchedFiles({options.tls_cert, options.tls_key, options.tls_client_ca}, take));
  }
  if (!options.tokens.empty()) {
    const auto take = [&self, path = options.tokens](const std::vector<std::string>& contents) {
      const absl::StatusOr<std::vector<Grant>> grants = ReadGrants(contents[0]);
      if (grants.ok()) self.tokens_.Replace(*grants);
      return Within(path + ": ", grants.status());
    };
    self.files_.emplace("tokens", WatchedFiles({options.tokens}, take));
  }
  for (auto& entry : self.files_) SKULK_RETURN_IF_ERROR(entry.second.Refresh().status());
  return secrets;
}

absl::Status Secrets::Reload(Metrics& metrics) {
  absl::Status status;
  for (auto& [what, files] : files_) {
    const absl::StatusOr<bool> changed = files.Refresh();
    metrics.SetReloadFailed(what, !changed.ok());
    if (changed.value_or(false)) Log(Severity::kInfo, "reloaded", {{"what", what}});
    status.Update(changed.status());
  }
  if (tls_) metrics.SetCertificateExpiry(expiry_);
  return status;
}

std::shared_ptr<const Certificates> Secrets::certificates() const {
  return tls_ ? tls_->certificates() : nullptr;
}

std::shared_ptr<grpc::ServerCredentials> Secrets::credentials() const {
  return tls_ ? tls_ : grpc::InsecureServerCredentials();
}

}  // namespace skulk
