#include "server/http/site.h"

#include <array>
#include <fstream>
#include <sstream>

#include "core/base/status.h"

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `name`.
#define SKULK_EMBED(name, file)                                                        \
  asm(".pushsection .rodata\n" #name ":\n.incbin \"" file "\"\n.byte 0\n.popsection"); \
  extern "C" [[gnu::visibility("hidden")]] const char name[]
// NOLINTEND(bugprone-macro-parentheses)

SKULK_EMBED(kSkulkPage, "playground/index.html");
SKULK_EMBED(kSkulkScript, "playground/playground.js");
SKULK_EMBED(kSkulkStyle, "playground/playground.css");
SKULK_EMBED(kSkulkIcon, "playground/icon.svg");
SKULK_EMBED(kSkulkOpenApi, "openapi.json");

namespace skulk::http {
namespace {

// A report that the playground opens is under the same policy, and has all its parts inline.
constexpr const char* kPolicy =
    "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' blob: data:; frame-src blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'self'";

struct File {
  std::string_view path;
  const char* type;
  const char* text;
};

constexpr std::array<File, 4> kPlayground = {
    {{"/index.html", "text/html; charset=utf-8", kSkulkPage},
     {"/playground.js", "text/javascript; charset=utf-8", kSkulkScript},
     {"/playground.css", "text/css; charset=utf-8", kSkulkStyle},
     {"/icon.svg", "image/svg+xml", kSkulkIcon}}};

}  // namespace

std::optional<Reply> FileAt(std::string_view path, const std::string& folder) {
  if (path == "/openapi.json") return JsonReply(kSkulkOpenApi);
  const auto* file =
      std::ranges::find(kPlayground, path == "/" ? "/index.html" : path, &File::path);
  if (file == kPlayground.end()) return std::nullopt;
  std::ostringstream text;
  if (folder.empty()) {
    text << file->text;
  } else if (!(text << std::ifstream(folder + std::string(file->path)).rdbuf())) {
    return ErrorReply(NotFound("--playground: the folder lacks {}", file->path.substr(1)));
  }
  return Reply{.headers = {{"Content-Type", file->type},
                           {"Cache-Control", "no-cache"},
                           {"Content-Security-Policy", kPolicy}},
               .body = text.str()};
}

}  // namespace skulk::http
