// The flags that skulkd and the CLI's own service share.
#pragma once

#include <CLI/App.hpp>

#include "server/server.h"

namespace skulk {

// Puts them under a heading in the help.
inline void Group(const std::string& name, std::initializer_list<CLI::Option*> options) {
  for (CLI::Option* option : options) option->group(name);
}

// `options` must outlive `app`.
void AddResourceFlags(CLI::App& app, ServerOptions& options, const std::string& group);
// One of those.
CLI::Option* AddCrossingsFlag(CLI::App& app, Budgets& budgets);

// "0.1.0 (engine 0123456789abcdef)".
std::string VersionText();

}  // namespace skulk
