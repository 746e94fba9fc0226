// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>Makes an observer look for its targets.</summary>
    public sealed class Seeker : Message
    {
        public double Speed;
        public double Radius;
        public double? TurnRate;
        public Tactic Tactic;
        public bool KnowsMap;
        public bool KeepsOwnMap;
        public Leash Leash;
        public double? GiveUpSeconds;
        public bool NoticesGradually;
        public double? AlertAt;

        internal static readonly Codec<Seeker> Codec = Codecs.Of(() => new Seeker());

        internal override void Describe(Fields fields)
        {
            fields.One("speed", ref Speed, Codecs.Double);
            fields.One("radius", ref Radius, Codecs.Double);
            fields.Optional("turnRate", ref TurnRate, Codecs.Double);
            fields.One("tactic", ref Tactic, Enums.Tactic);
            fields.One("knowsMap", ref KnowsMap, Codecs.Bool);
            fields.One("keepsOwnMap", ref KeepsOwnMap, Codecs.Bool);
            fields.One("leash", ref Leash, Leash.Codec);
            fields.Optional("giveUpSeconds", ref GiveUpSeconds, Codecs.Double);
            fields.One("noticesGradually", ref NoticesGradually, Codecs.Bool);
            fields.Optional("alertAt", ref AlertAt, Codecs.Double);
        }
    }

    /// <summary>A noise or a report. Send it once.</summary>
    public sealed class Evidence : Message
    {
        public Point Position;
        public double Radius;
        public string TargetId = "";
        public double? Confidence;
        public ObserverIds Hearers;

        internal static readonly Codec<Evidence> Codec = Codecs.Of(() => new Evidence());

        internal override void Describe(Fields fields)
        {
            fields.One("position", ref Position, Point.Codec);
            fields.One("radius", ref Radius, Codecs.Double);
            fields.One("targetId", ref TargetId, Codecs.String);
            fields.Optional("confidence", ref Confidence, Codecs.Double);
            fields.One("hearers", ref Hearers, ObserverIds.Codec);
        }
    }

    /// <summary>The part of a tick that is its seekers'.</summary>
    public sealed class Search : Message
    {
        public List<Evidence> Evidence = new List<Evidence>();
        public bool WithMaps;
        public double? CellSize;
        public ulong Seed;

        internal static readonly Codec<Search> Codec = Codecs.Of(() => new Search());

        internal override void Describe(Fields fields)
        {
            fields.List("evidence", ref Evidence, Skulk.Evidence.Codec);
            fields.One("withMaps", ref WithMaps, Codecs.Bool);
            fields.Optional("cellSize", ref CellSize, Codecs.Double);
            fields.One("seed", ref Seed, Codecs.UInt64);
        }
    }

    /// <summary>What a seeker should do in the coming step.</summary>
    public sealed class SeekerMove : Message
    {
        public string ObserverId = "";
        public SeekerState State;
        public Point Position;
        public double Heading;
        public List<Waypoint> Waypoints = new List<Waypoint>();
        public Point Goal;
        public string TargetId = "";
        public bool GaveUp;
        public Point NudgedTo;
        public string Error = "";

        internal static readonly Codec<SeekerMove> Codec = Codecs.Of(() => new SeekerMove());

        internal override void Describe(Fields fields)
        {
            fields.One("observerId", ref ObserverId, Codecs.String);
            fields.One("state", ref State, Enums.SeekerState);
            fields.One("position", ref Position, Point.Codec);
            fields.One("heading", ref Heading, Codecs.Double);
            fields.List("waypoints", ref Waypoints, Waypoint.Codec);
            fields.One("goal", ref Goal, Point.Codec);
            fields.One("targetId", ref TargetId, Codecs.String);
            fields.One("gaveUp", ref GaveUp, Codecs.Bool);
            fields.One("nudgedTo", ref NudgedTo, Point.Codec);
            fields.One("error", ref Error, Codecs.String);
        }
    }

    /// <summary>Where a target that is out of sight may be.</summary>
    public sealed class Belief : Message
    {
        public string TargetId = "";
        public Point LastPosition;
        public double LastTime;
        public List<float> Probabilities = new List<float>();

        internal static readonly Codec<Belief> Codec = Codecs.Of(() => new Belief());

        internal override void Describe(Fields fields)
        {
            fields.One("targetId", ref TargetId, Codecs.String);
            fields.One("lastPosition", ref LastPosition, Point.Codec);
            fields.One("lastTime", ref LastTime, Codecs.Double);
            fields.List("probabilities", ref Probabilities, Codecs.Float);
        }
    }

    /// <summary>What some seekers know, row by row from the lowest x and y.</summary>
    public sealed class SearchMap : Message
    {
        public List<string> ObserverIds = new List<string>();
        public Point Origin;
        public double CellSize;
        public uint Width;
        public uint Height;
        public List<bool> Unknown = new List<bool>();
        public List<Belief> Beliefs = new List<Belief>();

        internal static readonly Codec<SearchMap> Codec = Codecs.Of(() => new SearchMap());

        internal override void Describe(Fields fields)
        {
            fields.List("observerIds", ref ObserverIds, Codecs.String);
            fields.One("origin", ref Origin, Point.Codec);
            fields.One("cellSize", ref CellSize, Codecs.Double);
            fields.One("width", ref Width, Codecs.UInt32);
            fields.One("height", ref Height, Codecs.UInt32);
            fields.List("unknown", ref Unknown, Codecs.Bool);
            fields.List("beliefs", ref Beliefs, Belief.Codec);
        }
    }
}
