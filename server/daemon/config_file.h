#pragma once

#include <CLI/CLI.hpp>

namespace skulk {

// TOML as editors on Windows save it too, with either - or _ in a key. CLI11's own reader would end
// a quoted value at a #, and knows no escapes.
class ConfigFile final : public CLI::ConfigTOML {
 public:
  // Throws CLI::ConfigError, which never quotes a value, for that may hold a password.
  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override;
};

}  // namespace skulk
