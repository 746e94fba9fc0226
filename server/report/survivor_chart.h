// Which survivor curves are drawn together.
#pragma once

#include "server/jobs/subject.h"
#include "server/report/chart.h"

namespace skulk {

// Of the compared cases if there are any, and otherwise of the strategies and crowds. It must not
// outlive the subject.
Chart SurvivorChart(const Subject& subject);

}  // namespace skulk
