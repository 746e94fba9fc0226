#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace skulk::json {

// The end of a string, whose own append is a call for every few bytes. The string is whole once
// this is gone.
class Appender {
 public:
  explicit Appender(std::string& string) : string_(string), size_(string.size()) {}
  ~Appender() { string_.erase(string_.begin() + size_, string_.end()); }

  size_t size() const { return size_; }
  char& operator[](size_t index) { return string_[index]; }

  void operator+=(char byte) { *Extend(1) = byte; }
  void operator+=(std::string_view bytes) { std::ranges::copy(bytes, Extend(bytes.size())); }

  // Returns the first of the new bytes.
  [[gnu::always_inline]] char* Extend(size_t bytes) {
    if (size_ + bytes > string_.size()) [[unlikely]] {
      string_.resize(2 * (size_ + bytes));
    }
    return &string_[std::exchange(size_, size_ + bytes)];
  }
  void EndAt(const char* end) { size_ = end - string_.data(); }

 private:
  std::string& string_;
  size_t size_;
};

}  // namespace skulk::json
