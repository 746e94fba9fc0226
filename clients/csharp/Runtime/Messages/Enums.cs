// SPDX-License-Identifier: Apache-2.0

namespace Skulk
{
    /// <summary>What a barrier blocks.</summary>
    public enum BarrierKind { Unspecified, Wall, MovementOnly, SightOnly, LowCover }

    /// <summary>Low cover hides whoever crouches.</summary>
    public enum Stance { Unspecified, Standing, Crouching }

    /// <summary>How an NPC hides. Lookahead unless given.</summary>
    public enum Strategy
    {
        Unspecified,
        StandStill,
        Optimal,
        SimpleGreedy,
        MaxShadow,
        ShadowCentering,
        Hybrid,
        Lookahead,
    }

    /// <summary>How a seeker tracks a target that is out of sight. Sweep unless given.</summary>
    public enum Tactic { Unspecified, Sweep, HighestCell, LastKnown }

    /// <summary>Whether an NPC is seen, now and at the end of the step.</summary>
    public enum NpcStatus { Unspecified, Hidden, Moving, WillBeSeen, Seen, Invalid }

    /// <summary>Why an NPC does what it does.</summary>
    public enum Motive { Unspecified, Strategy, Cover, Goal, Confines, Room, Delay, KnownPatrol }

    /// <summary>What a seeker is about.</summary>
    public enum SeekerState { Unspecified, Exploring, Pursuing, Tracking, Invalid }

    /// <summary>The kinds of warning.</summary>
    public enum MatchWarningCode { Unspecified, MemoryReset, ObserverNudged, OffPatrol }

    /// <summary>The names that the values have in JSON.</summary>
    internal static class Enums
    {
        public static readonly Codec<BarrierKind> BarrierKind = Codecs.Enum<BarrierKind>(
            "BARRIER_KIND_", "WALL", "MOVEMENT_ONLY", "SIGHT_ONLY", "LOW_COVER");

        public static readonly Codec<Stance> Stance = Codecs.Enum<Stance>(
            "STANCE_", "STANDING", "CROUCHING");

        public static readonly Codec<Strategy> Strategy = Codecs.Enum<Strategy>(
            "STRATEGY_", "STAND_STILL", "OPTIMAL", "SIMPLE_GREEDY", "MAX_SHADOW",
            "SHADOW_CENTERING", "HYBRID", "LOOKAHEAD");

        public static readonly Codec<Tactic> Tactic = Codecs.Enum<Tactic>(
            "TACTIC_", "SWEEP", "HIGHEST_CELL", "LAST_KNOWN");

        public static readonly Codec<NpcStatus> NpcStatus = Codecs.Enum<NpcStatus>(
            "NPC_STATUS_", "HIDDEN", "MOVING", "WILL_BE_SEEN", "SEEN", "INVALID");

        public static readonly Codec<Motive> Motive = Codecs.Enum<Motive>(
            "MOTIVE_", "STRATEGY", "COVER", "GOAL", "CONFINES", "ROOM", "DELAY", "KNOWN_PATROL");

        public static readonly Codec<SeekerState> SeekerState = Codecs.Enum<SeekerState>(
            "SEEKER_STATE_", "EXPLORING", "PURSUING", "TRACKING", "INVALID");

        public static readonly Codec<MatchWarningCode> MatchWarningCode =
            Codecs.Enum<MatchWarningCode>(
                "MATCH_WARNING_CODE_", "MEMORY_RESET", "OBSERVER_NUDGED", "OFF_PATROL");
    }
}
