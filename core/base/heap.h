// What containers hold on the heap, spare room and the allocator's own share included.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace skulk {

constexpr size_t BlockBytes(size_t asked) { return asked == 0 ? 0 : asked + 2 * sizeof(size_t); }

inline size_t HeapBytes(const std::string& text) {
  return text.capacity() > std::string().capacity() ? BlockBytes(text.capacity()) : 0;
}

// Without what the elements hold in their turn.
template <typename Element>
size_t HeapBytes(const std::vector<Element>& list) {
  return BlockBytes(list.capacity() * sizeof(Element));
}

// With the keys, but without what the values hold.
template <typename Value>
size_t HeapBytes(const std::map<std::string, Value>& map) {
  constexpr size_t kLinkBytes = 4 * sizeof(void*);
  size_t bytes = 0;
  for (const auto& entry : map) {
    bytes += BlockBytes(kLinkBytes + sizeof(entry)) + HeapBytes(entry.first);
  }
  return bytes;
}

}  // namespace skulk
