#include "server/access/tls.h"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <mutex>

#include "core/base/status.h"

namespace skulk {
namespace {

using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;
using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

Bio Reading(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
}

// Or OpenSSL would ask the terminal.
int NoPassword(char* /*buffer*/, int /*size*/, int /*is_writing*/, void* /*data*/) { return -1; }

absl::StatusOr<Certificate> FirstOfChain(const std::string& pem) {
  const Bio bio = Reading(pem);
  const auto next = [&] {
    return Certificate(PEM_read_bio_X509(bio.get(), nullptr, NoPassword, nullptr), X509_free);
  };
  Certificate first = next();
  while (next()) {
  }
  const bool is_whole = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  if (first && is_whole) return first;
  return InvalidArgument("the file holds no PEM certificate, or one that is cut short");
}

class FetchedCredentials final : public TlsCredentials {
 public:
  explicit FetchedCredentials(bool is_mutual) : is_mutual_(is_mutual) {}

  void Use(Certificates certificates) override {
    const std::scoped_lock lock(mutex_);
    latest_ = std::make_shared<const Certificates>(std::move(certificates));
  }

  std::shared_ptr<const Certificates> certificates() override {
    const std::scoped_lock lock(mutex_);
    return latest_;
  }

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            is_mutual_ ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
                       : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE,
            Fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  // gRPC asks before each handshake.
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* credentials, grpc_ssl_server_certificate_config** config) {
    auto& self = *static_cast<FetchedCredentials*>(credentials);
    const std::scoped_lock lock(self.mutex_);
    if (self.fetched_ == self.latest_) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    self.fetched_ = self.latest_;
    const auto& [chain, key, authorities] = *self.latest_;
    const grpc_ssl_pem_key_cert_pair pair = {key.c_str(), chain.c_str()};
    // It insists on some authority, even if it will ask no client for a certificate.
    const std::string& trusted = self.is_mutual_ ? authorities : chain;
    *config = grpc_ssl_server_certificate_config_create(trusted.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const bool is_mutual_;
  std::mutex mutex_;
  std::shared_ptr<const Certificates> latest_;
  std::shared_ptr<const Certificates> fetched_;
};

}  // namespace

absl::Status CheckAuthorities(const std::string& pem) { return FirstOfChain(pem).status(); }

absl::StatusOr<absl::Time> CheckKeyPair(const std::string& chain, const std::string& key_pem) {
  const absl::StatusOr<Certificate> own = FirstOfChain(chain);
  SKULK_RETURN_IF_ERROR(Within("--tls-cert: ", own.status()));
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(Reading(key_pem).get(), nullptr, NoPassword, nullptr), EVP_PKEY_free);
  const bool matches = key && X509_check_private_key(own->get(), key.get()) == 1;
  ERR_clear_error();
  if (!key) return InvalidArgument("--tls-key: the file holds no PEM key without a password");
  if (!matches) return InvalidArgument("--tls-key: it is not the key of --tls-cert");
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> trial(SSL_CTX_new(TLS_server_method()),
                                                                SSL_CTX_free);
  if (SSL_CTX_use_certificate(trial.get(), own->get()) != 1) {
    const char* reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return InvalidArgument("--tls-cert: OpenSSL refuses it: {}", reason == nullptr ? "" : reason);
  }
  tm expiry = {};
  ASN1_TIME_to_tm(X509_get0_notAfter(own->get()), &expiry);
  return absl::FromTM(expiry, absl::UTCTimeZone());
}

std::shared_ptr<TlsCredentials> TlsCredentials::Make(bool is_mutual) {
  return std::make_shared<FetchedCredentials>(is_mutual);
}

}  // namespace skulk
