#include "server/json/wire_writer.h"

#include <google/protobuf/io/coded_stream.h>

#include <cstring>

namespace skulk::json {
namespace {

using google::protobuf::io::CodedOutputStream;

uint8_t* AsBytes(char* text) { return reinterpret_cast<uint8_t*>(text); }

}  // namespace

void WireWriter::PutVarint(uint64_t number) {
  CodedOutputStream::WriteVarint64ToArray(
      number, AsBytes(wire_.Extend(CodedOutputStream::VarintSize64(number))));
}

void WireWriter::PutBits(const Field& field, uint64_t bits) {
  if (bits == 0 && !field.has_presence && !field.is_repeated) return;
  PutVarint(field.tag);
  switch (WireFormat::GetTagWireType(field.tag)) {
    case WireFormat::WIRETYPE_FIXED64:
      CodedOutputStream::WriteLittleEndian64ToArray(bits, AsBytes(wire_.Extend(8)));
      break;
    case WireFormat::WIRETYPE_FIXED32:
      CodedOutputStream::WriteLittleEndian32ToArray(bits, AsBytes(wire_.Extend(4)));
      break;
    default:
      PutVarint(bits);
  }
}

void WireWriter::PutBytes(const Field& field, std::string_view bytes) {
  if (bytes.empty() && !field.has_presence && !field.is_repeated) return;
  PutVarint(field.tag);
  PutVarint(bytes.size());
  wire_ += bytes;
}

// Most messages are short enough for a length of one byte; the others are moved to make room.
size_t WireWriter::BeginMessage(const Field& field) {
  PutVarint(field.tag);
  wire_.Extend(1);
  return wire_.size();
}

void WireWriter::EndMessage(size_t start) {
  const size_t length = wire_.size() - start;
  if (const size_t more = CodedOutputStream::VarintSize64(length) - 1; more > 0) {
    wire_.Extend(more);
    std::memmove(&wire_[start + more], &wire_[start], length);
  }
  CodedOutputStream::WriteVarint64ToArray(length, AsBytes(&wire_[start - 1]));
}

}  // namespace skulk::json
