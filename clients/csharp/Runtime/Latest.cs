// SPDX-License-Identifier: Apache-2.0

namespace Skulk
{
    /// <summary>How a match stands at one time.</summary>
    public struct Latest
    {
        /// <summary>The newest answer, or null before the first.</summary>
        public TickResponse Answer { get; internal set; }

        /// <summary>Whether there is an answer, and the time is past its ValidUntil.</summary>
        public bool Expired { get; internal set; }

        /// <summary>The last thing that went wrong since the last answer, or null.</summary>
        public SkulkException Error { get; internal set; }

        /// <summary>Whether the stream of ticks is open.</summary>
        public bool Connected { get; internal set; }
    }
}
