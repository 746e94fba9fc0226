// Who gets the processor first: queries, then the tables that they wait for, then jobs.
#pragma once

namespace skulk {

enum class Priority { kTable, kJob };

// Lowers the calling thread's for good. The threads that help with its parallel loops are shared,
// and from then on run as jobs do.
void LowerPriority(Priority priority);

}  // namespace skulk
