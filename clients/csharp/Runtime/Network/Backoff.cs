// SPDX-License-Identifier: Apache-2.0

using System;

namespace Skulk
{
    /// <summary>No wait at first. Jittered, so that clients do not all come back at once.</summary>
    internal sealed class Backoff
    {
        const double FirstSeconds = 0.05;
        const double LongestSeconds = 2;

        // Mono seeds by the clock, which matches that begin together would share.
        readonly Random dice = new Random(Guid.NewGuid().GetHashCode());
        double seconds;

        public TimeSpan Next()
        {
            double wait = seconds * (1 + dice.NextDouble()) / 2;
            seconds = Math.Min(Math.Max(2 * seconds, FirstSeconds), LongestSeconds);
            return TimeSpan.FromSeconds(wait);
        }

        public void Reset() => seconds = 0;
    }
}
