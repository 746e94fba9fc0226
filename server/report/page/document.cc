#include "server/report/page/document.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <zlib.h>

#include <new>

#include "core/base/sha256.h"
#include "core/base/status.h"

namespace skulk::page {
namespace {

// The policy lets the page's own script and style run, and nothing else load or become markup.
constexpr std::string_view kShell = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '{script_hash}'; style-src '{style_hash}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
{body}{parts}<script type="module">{script}</script>
</body>
</html>
)";

std::string Packed(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string deflated(size, '\0');
  // With room for the worst case, only memory can run out.
  if (compress(reinterpret_cast<Bytef*>(deflated.data()), &size,
               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  deflated.resize(size);
  return absl::Base64Escape(deflated);
}

// Seven bits a byte, lowest first, with the sign in the lowest bit.
void AppendVarint(int32_t number, std::string& bytes) {
  uint32_t rest = static_cast<uint32_t>(number) << 1 ^ static_cast<uint32_t>(number >> 31);
  for (; rest >= 0x80; rest >>= 7) bytes.push_back(static_cast<char>(rest | 0x80));
  bytes.push_back(static_cast<char>(rest));
}

std::string HashOf(std::string_view source) {
  return "sha256-" + absl::Base64Escape(absl::HexStringToBytes(Sha256(source)));
}

std::string Escaped(std::string_view text) {
  return absl::StrReplaceAll(Printable(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string DataBlock(std::string_view id, std::string_view packed) {
  return fmt::format("<script type=\"application/octet-stream\" id=\"{}\">{}</script>\n", id,
                     packed);
}

std::string JsonBlock(std::string_view id, const Json& data) {
  return DataBlock(id, Packed(data.dump(-1, ' ', false, Json::error_handler_t::replace)));
}

}  // namespace

int Document::AddNumbers(std::span<const int32_t> numbers, int period) {
  std::string bytes;
  AppendVarint(static_cast<int32_t>(numbers.size()), bytes);
  AppendVarint(period, bytes);
  for (int i = 0; i < std::ssize(numbers); ++i) {
    AppendVarint(numbers[i] - (i < period ? 0 : numbers[i - period]), bytes);
  }
  parts_.push_back(Packed(bytes));
  return static_cast<int>(parts_.size()) - 1;
}

std::string Document::Finish(const FrontEnd& front_end, const std::string& title, Json data) const {
  data["title"] = title;
  data["notes"] = notes_;
  std::string parts = JsonBlock("data", data);
  for (size_t i = 0; i < parts_.size(); ++i) {
    parts += DataBlock(fmt::format("part-{}", i), parts_[i]);
  }
  return fmt::format(fmt::runtime(kShell), fmt::arg("title", Escaped(title)),
                     fmt::arg("script_hash", HashOf(front_end.script)),
                     fmt::arg("style_hash", HashOf(front_end.style)),
                     fmt::arg("style", front_end.style), fmt::arg("body", front_end.body),
                     fmt::arg("parts", parts), fmt::arg("script", front_end.script));
}

void AddToPage(std::string& page, std::string_view id, const Json& data) {
  page.insert(std::min(page.rfind("</body>"), page.size()), JsonBlock(id, data));
}

}  // namespace skulk::page
