// The protos' comments, as descriptions in Markdown.
#pragma once

#include <google/protobuf/descriptor.h>

#include <initializer_list>
#include <string>

namespace skulk::openapi {

// On one line, with each `field_name` spelt as in JSON.
std::string Prose(const std::string& comment);

// Joins those that are not empty.
std::string Paragraphs(std::initializer_list<std::string> paragraphs);

template <typename Element>
std::string CommentOn(const Element& element) {
  google::protobuf::SourceLocation location;
  element.GetSourceLocation(&location);
  return Prose(location.leading_comments + location.trailing_comments);
}

// A comment that stands apart above the element, and speaks of those that follow too.
template <typename Element>
std::string HeadingAbove(const Element& element) {
  google::protobuf::SourceLocation location;
  element.GetSourceLocation(&location);
  const auto& comments = location.leading_detached_comments;
  return comments.empty() ? "" : Prose(comments.back());
}

}  // namespace skulk::openapi
