// The API's messages in Protobuf's JSON, with their long lists thinned.
#pragma once

#include <absl/status/statusor.h>

#include "server/report/page/document.h"
#include "server/report/page/frames.h"
#include "skulk/v1/findings.pb.h"

namespace skulk::page {

Json EmbedWhole(const google::protobuf::Message& message);

// Each list of steps has an entry for each frame, forwards in time even for a crowd that is not.
Json EmbedResult(v1::AnalysisResult result, const Frames& frames);

// Each compared case has a "stride" for its own frames.
Json EmbedFindings(v1::Findings findings, Document& document);

// As it was given, without defaults.
Json EmbedSpec(v1::AnalysisSpec spec, Document& document);

}  // namespace skulk::page
