#include "clients/cli/channel.h"

#include <absl/strings/ascii.h>
#include <grpcpp/create_channel.h>

#include <cstdlib>

#include "clients/cli/files.h"
#include "clients/cli/output.h"
#include "core/base/status.h"
#include "core/formats/text.h"
#include "server/access/addresses.h"
#include "server/access/tls.h"

namespace skulk::cli {
namespace {

constexpr std::string_view kSecure = "https://";

void FillIn(std::string& value, const char* variable) {
  const char* given = std::getenv(variable);
  if (value.empty() && given != nullptr) value = given;
}

std::string AddressOf(std::string_view server) {
  for (const std::string_view scheme : {kSecure, std::string_view("http://")}) {
    if (server.starts_with(scheme)) server.remove_prefix(scheme.size());
  }
  if (server.ends_with('/')) server.remove_suffix(1);
  return std::string(server);
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsOf(
    const ConnectionOptions& options) {
  if (!options.server.starts_with(kSecure)) {
    if (options.tls_ca.empty() && options.tls_cert.empty())
      return grpc::InsecureChannelCredentials();
    return InvalidArgument("--server: to use those certificates, give it as https://HOST:PORT");
  }
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return InvalidArgument("--tls-cert and --tls-key go together");
  }
  grpc::SslCredentialsOptions pems;
  if (!options.tls_ca.empty()) {
    SKULK_ASSIGN_OR_RETURN(pems.pem_root_certs, ReadFile(options.tls_ca));
    SKULK_RETURN_IF_ERROR(Within("--tls-ca: ", CheckAuthorities(pems.pem_root_certs)));
  }
  if (!options.tls_cert.empty()) {
    SKULK_ASSIGN_OR_RETURN(pems.pem_cert_chain, ReadFile(options.tls_cert));
    SKULK_ASSIGN_OR_RETURN(pems.pem_private_key, ReadFile(options.tls_key));
    SKULK_RETURN_IF_ERROR(CheckKeyPair(pems.pem_cert_chain, pems.pem_private_key).status());
  }
  return grpc::SslCredentials(pems);
}

}  // namespace

absl::StatusOr<ConnectionOptions> WithEnvironment(ConnectionOptions options) {
  if (options.server.empty() && options.store.empty()) {
    FillIn(options.server, "SKULK_SERVER");
    FillIn(options.store, "SKULK_STORE");
  } else if (!options.server.empty() && !options.store.empty()) {
    return InvalidArgument("--store: a server has a store of its own; give one of the two flags");
  }
  if (options.server.starts_with(kSecure)) {
    FillIn(options.tls_ca, "SKULK_TLS_CA");
    FillIn(options.tls_cert, "SKULK_TLS_CERT");
    FillIn(options.tls_key, "SKULK_TLS_KEY");
  }
  return options;
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> Dial(const ConnectionOptions& options) {
  const std::string address = AddressOf(options.server);
  SKULK_ASSIGN_OR_RETURN(const auto credentials, CredentialsOf(options));
  grpc::ChannelArguments arguments;
  // A proxy would reach its own loopback, not this machine's.
  if (IsLoopback(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

absl::StatusOr<std::string> TokenOf(const ConnectionOptions& options) {
  std::string token;
  if (options.token_file.empty()) {
    FillIn(token, "SKULK_TOKEN");
  } else {
    SKULK_ASSIGN_OR_RETURN(token, ReadText(options.token_file));
  }
  token = Trim(token);
  if (token.size() > 1024 || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return InvalidArgument("{}: it must hold one token, and nothing else",
                           options.token_file.empty() ? "SKULK_TOKEN" : options.token_file);
  }
  if (!token.empty() && !options.server.starts_with(kSecure) &&
      !IsLoopback(AddressOf(options.server))) {
    Remark("warning: the token is sent unencrypted; https://HOST:PORT would use TLS");
  }
  return token;
}

}  // namespace skulk::cli
