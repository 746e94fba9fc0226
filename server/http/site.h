#pragma once

#include <optional>

#include "server/http/messages.h"

namespace skulk::http {

// The playground's files and the OpenAPI description, which are built into the program. Those of
// the playground are read from `folder` instead, if that is given. None for any other path.
std::optional<Reply> FileAt(std::string_view path, const std::string& folder);

}  // namespace skulk::http
