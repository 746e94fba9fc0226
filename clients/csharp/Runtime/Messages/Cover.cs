// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>Asks where one NPC can hide from the observers as they are.</summary>
    public sealed class FindCoverRequest : Message
    {
        public Dictionary<string, bool> Switches = new Dictionary<string, bool>();
        public List<TemporaryBarrier> TemporaryBarriers = new List<TemporaryBarrier>();
        public Dictionary<string, Region> Regions = new Dictionary<string, Region>();
        public List<TickObserver> Observers = new List<TickObserver>();
        public Npc Npc;
        public double? Nudge;
        public uint? WorkBudget;
        public List<Point> Candidates = new List<Point>();
        public uint? Count;
        public double? MaxSeconds;
        public double? Separation;

        // These are the Match's business.
        internal string LevelId = "";

        internal override void Describe(Fields fields)
        {
            fields.One("levelId", ref LevelId, Codecs.String);
            fields.Map("switches", ref Switches, Codecs.Bool);
            fields.List("temporaryBarriers", ref TemporaryBarriers, TemporaryBarrier.Codec);
            fields.Map("regions", ref Regions, Region.Codec);
            fields.List("observers", ref Observers, TickObserver.Codec);
            fields.One("npc", ref Npc, Npc.Codec);
            fields.Optional("nudge", ref Nudge, Codecs.Double);
            fields.Optional("workBudget", ref WorkBudget, Codecs.UInt32);
            fields.List("candidates", ref Candidates, Point.Codec);
            fields.Optional("count", ref Count, Codecs.UInt32);
            fields.Optional("maxSeconds", ref MaxSeconds, Codecs.Double);
            fields.Optional("separation", ref Separation, Codecs.Double);
        }
    }

    /// <summary>A place to hide, and the way there.</summary>
    public sealed class CoverSpot : Message
    {
        public Point Position;
        public uint? Candidate;
        public bool Hidden;
        public bool Reachable;
        public double Safety;
        public List<Waypoint> Path = new List<Waypoint>();
        public double Seconds;
        public double SeenShare;
        public double Score;

        internal static readonly Codec<CoverSpot> Codec = Codecs.Of(() => new CoverSpot());

        internal override void Describe(Fields fields)
        {
            fields.One("position", ref Position, Point.Codec);
            fields.Optional("candidate", ref Candidate, Codecs.UInt32);
            fields.One("hidden", ref Hidden, Codecs.Bool);
            fields.One("reachable", ref Reachable, Codecs.Bool);
            fields.One("safety", ref Safety, Codecs.Double);
            fields.List("path", ref Path, Waypoint.Codec);
            fields.One("seconds", ref Seconds, Codecs.Double);
            fields.One("seenShare", ref SeenShare, Codecs.Double);
            fields.One("score", ref Score, Codecs.Double);
        }
    }

    /// <summary>The spots, with the best first.</summary>
    public sealed class FindCoverResponse : Message
    {
        public List<CoverSpot> Spots = new List<CoverSpot>();
        public Point NudgedTo;
        public bool CutShort;
        public List<MatchWarning> Warnings = new List<MatchWarning>();

        internal static readonly Codec<FindCoverResponse> Codec =
            Codecs.Of(() => new FindCoverResponse());

        internal override void Describe(Fields fields)
        {
            fields.List("spots", ref Spots, CoverSpot.Codec);
            fields.One("nudgedTo", ref NudgedTo, Point.Codec);
            fields.One("cutShort", ref CutShort, Codecs.Bool);
            fields.List("warnings", ref Warnings, MatchWarning.Codec);
        }
    }
}
