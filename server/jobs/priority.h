// Who gets the processor first: queries, then what they may wait for, then jobs.
#pragma once

namespace skulk {

enum class Priority {
  kAwaited,  // Building a table, compiling a level, or holding the store.
  kJob,
};

// Lowers the calling thread's for good, and so that of any thread which it starts. The threads that
// help with its parallel loops are shared, and from then on run as jobs do.
void LowerPriority(Priority priority);

}  // namespace skulk
