#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <vector>

namespace skulk {

// Of every file in proto/skulk/v1, with those nested in others but without the entries of maps.
const std::vector<const google::protobuf::Descriptor*>& ApiMessages();

// Rich in extreme numbers and awkward text.
std::unique_ptr<google::protobuf::Message> RandomMessage(const google::protobuf::Descriptor& type,
                                                         uint64_t seed);

}  // namespace skulk
