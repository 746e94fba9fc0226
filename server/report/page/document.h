// A page that needs no other file: a front end, and the data that it shows.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/shapes.h"

namespace skulk::page {

using Json = nlohmann::json;

inline Json ToJson(Point point) { return {{"x", point.x}, {"y", point.y}}; }

// What skulk_front_end() in cmake/FrontEnd.cmake embeds.
struct FrontEnd {
  std::string_view body;
  std::string_view style;
  std::string_view script;
};

// All data is deflated and in base 64, so no user's text but the title meets the HTML parser.
// web/kit/embedded.js reads it back.
class Document {
 public:
  // Returns the number of the part, which the browser unpacks only when it is wanted. It packs best
  // if each number is near the one `period` places before it.
  int AddNumbers(std::span<const int32_t> numbers, int period);

  // Tells the reader of something that was thinned or left out.
  void AddNote(std::string note) { notes_.push_back(std::move(note)); }

  // The front end gets `data`, with "title" and "notes" added.
  std::string Finish(const FrontEnd& front_end, const std::string& title, Json data) const;

 private:
  std::vector<std::string> parts_;
  std::vector<std::string> notes_;
};

// Gives a finished page more data, which its front end finds by `id`.
void AddToPage(std::string& page, std::string_view id, const Json& data);

}  // namespace skulk::page
