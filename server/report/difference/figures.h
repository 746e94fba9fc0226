// The numbers that sum up two analyses, side by side.
#pragma once

#include "server/jobs/subject.h"
#include "skulk/v1/report.pb.h"

namespace skulk {

// The new analysis's figures, and then those that only the old one has.
std::vector<v1::FigureChange> CompareFigures(const Subject& before, const Subject& after);

}  // namespace skulk
