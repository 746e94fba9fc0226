// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>The state of a match at one time.</summary>
    public sealed class TickRequest : Message
    {
        public double Time;
        public double? StepSeconds;
        public Dictionary<string, bool> Switches = new Dictionary<string, bool>();
        public List<SwitchEvent> Events = new List<SwitchEvent>();
        public List<TemporaryBarrier> TemporaryBarriers = new List<TemporaryBarrier>();
        public Dictionary<string, Region> Regions = new Dictionary<string, Region>();
        public List<TickObserver> Observers = new List<TickObserver>();
        public List<Npc> Npcs = new List<Npc>();
        public KnownPatrol KnownPatrol;
        public double? Nudge;
        public uint? WorkBudget;
        public List<Target> Targets = new List<Target>();
        public Perception Perception;
        public List<PairVisibility> Visibilities = new List<PairVisibility>();
        public Dictionary<string, double> RegionVisibility = new Dictionary<string, double>();
        public Search Search;

        // These are the Match's business.
        internal string LevelId = "";
        internal string MatchId = "";
        internal ulong Tick;
        internal string Token = "";
        internal bool WithToken;
        internal double? TokenInterval;

        internal static readonly Codec<TickRequest> Codec = Codecs.Of(() => new TickRequest());

        internal override void Describe(Fields fields)
        {
            fields.One("levelId", ref LevelId, Codecs.String);
            fields.One("matchId", ref MatchId, Codecs.String);
            fields.One("tick", ref Tick, Codecs.UInt64);
            fields.One("time", ref Time, Codecs.Double);
            fields.Optional("stepSeconds", ref StepSeconds, Codecs.Double);
            fields.Map("switches", ref Switches, Codecs.Bool);
            fields.List("events", ref Events, SwitchEvent.Codec);
            fields.List("temporaryBarriers", ref TemporaryBarriers, TemporaryBarrier.Codec);
            fields.Map("regions", ref Regions, Region.Codec);
            fields.List("observers", ref Observers, TickObserver.Codec);
            fields.List("npcs", ref Npcs, Npc.Codec);
            fields.One("knownPatrol", ref KnownPatrol, KnownPatrol.Codec);
            fields.Optional("nudge", ref Nudge, Codecs.Double);
            fields.Optional("workBudget", ref WorkBudget, Codecs.UInt32);
            fields.One("token", ref Token, Codecs.String);
            fields.One("withToken", ref WithToken, Codecs.Bool);
            fields.Optional("tokenInterval", ref TokenInterval, Codecs.Double);
            fields.List("targets", ref Targets, Target.Codec);
            fields.One("perception", ref Perception, Perception.Codec);
            fields.List("visibilities", ref Visibilities, PairVisibility.Codec);
            fields.Map("regionVisibility", ref RegionVisibility, Codecs.Double);
            fields.One("search", ref Search, Search.Codec);
        }
    }

    /// <summary>Someone to hide from, and who notices targets.</summary>
    public sealed class TickObserver : Message
    {
        public string Id = "";
        public string Team = "";
        public Point Position;
        public double Heading;
        public Cone Cone;
        public Point Velocity;
        public double TurnRate;
        public Pose Next;
        public double Age;
        public double? Pace;
        public Seeker Seeker;

        internal static readonly Codec<TickObserver> Codec = Codecs.Of(() => new TickObserver());

        internal override void Describe(Fields fields)
        {
            fields.One("id", ref Id, Codecs.String);
            fields.One("team", ref Team, Codecs.String);
            fields.One("position", ref Position, Point.Codec);
            fields.One("heading", ref Heading, Codecs.Double);
            fields.One("cone", ref Cone, Cone.Codec);
            fields.One("velocity", ref Velocity, Point.Codec);
            fields.One("turnRate", ref TurnRate, Codecs.Double);
            fields.One("next", ref Next, Pose.Codec);
            fields.One("age", ref Age, Codecs.Double);
            fields.Optional("pace", ref Pace, Codecs.Double);
            fields.One("seeker", ref Seeker, Seeker.Codec);
        }
    }

    /// <summary>The limits of an observer's sight. Angles are degrees from +x towards +y.</summary>
    public sealed class Cone : Message
    {
        public double? FieldOfView;
        public double? Range;

        internal static readonly Codec<Cone> Codec = Codecs.Of(() => new Cone());

        internal override void Describe(Fields fields)
        {
            fields.Optional("fieldOfView", ref FieldOfView, Codecs.Double);
            fields.Optional("range", ref Range, Codecs.Double);
        }
    }

    /// <summary>Where an observer is, and which way it faces.</summary>
    public sealed class Pose : Message
    {
        public Point Position;
        public double Heading;

        internal static readonly Codec<Pose> Codec = Codecs.Of(() => new Pose());

        internal override void Describe(Fields fields)
        {
            fields.One("position", ref Position, Point.Codec);
            fields.One("heading", ref Heading, Codecs.Double);
        }
    }

    /// <summary>Someone who hides. It needs an id, a position and a speed.</summary>
    public sealed class Npc : Message
    {
        public string Id = "";
        public string Team = "";
        public Point Position;
        public double Speed;
        public double Radius;
        public Stance Stance;
        public Strategy Strategy;
        public CenteringWeights Centering;
        public Point Goal;
        public Leash Leash;
        public List<string> ForbiddenRegions = new List<string>();
        public double ReactionDelay;
        public ObserverIds KnownObservers;
        public double KeepApart;

        internal static readonly Codec<Npc> Codec = Codecs.Of(() => new Npc());

        internal override void Describe(Fields fields)
        {
            fields.One("id", ref Id, Codecs.String);
            fields.One("team", ref Team, Codecs.String);
            fields.One("position", ref Position, Point.Codec);
            fields.One("speed", ref Speed, Codecs.Double);
            fields.One("radius", ref Radius, Codecs.Double);
            fields.One("stance", ref Stance, Enums.Stance);
            fields.One("strategy", ref Strategy, Enums.Strategy);
            fields.One("centering", ref Centering, CenteringWeights.Codec);
            fields.One("goal", ref Goal, Point.Codec);
            fields.One("leash", ref Leash, Leash.Codec);
            fields.List("forbiddenRegions", ref ForbiddenRegions, Codecs.String);
            fields.One("reactionDelay", ref ReactionDelay, Codecs.Double);
            fields.One("knownObservers", ref KnownObservers, ObserverIds.Codec);
            fields.One("keepApart", ref KeepApart, Codecs.Double);
        }
    }

    /// <summary>For the strategies that head deeper into a shadow.</summary>
    public sealed class CenteringWeights : Message
    {
        public double? NearestEdge;
        public double? FarthestEdge;
        public double? NearestVertex;

        internal static readonly Codec<CenteringWeights> Codec =
            Codecs.Of(() => new CenteringWeights());

        internal override void Describe(Fields fields)
        {
            fields.Optional("nearestEdge", ref NearestEdge, Codecs.Double);
            fields.Optional("farthestEdge", ref FarthestEdge, Codecs.Double);
            fields.Optional("nearestVertex", ref NearestVertex, Codecs.Double);
        }
    }

    /// <summary>How far from an anchor an NPC or a seeker may go.</summary>
    public sealed class Leash : Message
    {
        public Point Anchor;
        public double Length;

        internal static readonly Codec<Leash> Codec = Codecs.Of(() => new Leash());

        internal override void Describe(Fields fields)
        {
            fields.One("anchor", ref Anchor, Point.Codec);
            fields.One("length", ref Length, Codecs.Double);
        }
    }

    /// <summary>Some of the observers.</summary>
    public sealed class ObserverIds : Message
    {
        public List<string> Ids = new List<string>();

        internal static readonly Codec<ObserverIds> Codec = Codecs.Of(() => new ObserverIds());

        internal override void Describe(Fields fields)
        {
            fields.List("ids", ref Ids, Codecs.String);
        }
    }

    /// <summary>A door that shuts or opens. Send it once, and it is remembered.</summary>
    public sealed class SwitchEvent : Message
    {
        public double Time;
        public string Key = "";
        public bool On;

        internal static readonly Codec<SwitchEvent> Codec = Codecs.Of(() => new SwitchEvent());

        internal override void Describe(Fields fields)
        {
            fields.One("time", ref Time, Codecs.Double);
            fields.One("key", ref Key, Codecs.String);
            fields.One("on", ref On, Codecs.Bool);
        }
    }

    /// <summary>A moved crate, or smoke. It holds for one request.</summary>
    public sealed class TemporaryBarrier : Message
    {
        public List<Point> Corners = new List<Point>();
        public BarrierKind Kind;

        internal static readonly Codec<TemporaryBarrier> Codec =
            Codecs.Of(() => new TemporaryBarrier());

        internal override void Describe(Fields fields)
        {
            fields.List("corners", ref Corners, Point.Codec);
            fields.One("kind", ref Kind, Enums.BarrierKind);
        }
    }

    /// <summary>Says that the observers, in order, walk the patrols of an analysis.</summary>
    public sealed class KnownPatrol : Message
    {
        public string AnalysisId = "";
        public double Time;
        public double? Tolerance;

        internal static readonly Codec<KnownPatrol> Codec = Codecs.Of(() => new KnownPatrol());

        internal override void Describe(Fields fields)
        {
            fields.One("analysisId", ref AnalysisId, Codecs.String);
            fields.One("time", ref Time, Codecs.Double);
            fields.Optional("tolerance", ref Tolerance, Codecs.Double);
        }
    }
}
