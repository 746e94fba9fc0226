// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>The answer to a tick.</summary>
    public sealed class TickResponse : Message
    {
        public ulong Tick;
        public double ValidUntil;
        public List<NpcMove> Moves = new List<NpcMove>();
        public List<MatchWarning> Warnings = new List<MatchWarning>();
        public uint SkippedTicks;
        public List<Notice> Notices = new List<Notice>();
        public List<SeekerMove> Seekers = new List<SeekerMove>();
        public List<SearchMap> SearchMaps = new List<SearchMap>();

        // These are the Match's business.
        internal string Token = "";
        internal bool Closing;

        internal static readonly Codec<TickResponse> Codec = Codecs.Of(() => new TickResponse());

        internal override void Describe(Fields fields)
        {
            fields.One("tick", ref Tick, Codecs.UInt64);
            fields.One("validUntil", ref ValidUntil, Codecs.Double);
            fields.List("moves", ref Moves, NpcMove.Codec);
            fields.List("warnings", ref Warnings, MatchWarning.Codec);
            fields.One("token", ref Token, Codecs.String);
            fields.One("skippedTicks", ref SkippedTicks, Codecs.UInt32);
            fields.One("closing", ref Closing, Codecs.Bool);
            fields.List("notices", ref Notices, Notice.Codec);
            fields.List("seekers", ref Seekers, SeekerMove.Codec);
            fields.List("searchMaps", ref SearchMaps, SearchMap.Codec);
        }
    }

    /// <summary>What an NPC should do in the coming step.</summary>
    public sealed class NpcMove : Message
    {
        public string Id = "";
        public NpcStatus Status;
        public Motive Motive;
        public Point Position;
        public List<Waypoint> Waypoints = new List<Waypoint>();
        public bool EndsHidden;
        public Point NudgedTo;
        public bool CutShort;
        public string Error = "";

        internal static readonly Codec<NpcMove> Codec = Codecs.Of(() => new NpcMove());

        internal override void Describe(Fields fields)
        {
            fields.One("id", ref Id, Codecs.String);
            fields.One("status", ref Status, Enums.NpcStatus);
            fields.One("motive", ref Motive, Enums.Motive);
            fields.One("position", ref Position, Point.Codec);
            fields.List("waypoints", ref Waypoints, Waypoint.Codec);
            fields.One("endsHidden", ref EndsHidden, Codecs.Bool);
            fields.One("nudgedTo", ref NudgedTo, Point.Codec);
            fields.One("cutShort", ref CutShort, Codecs.Bool);
            fields.One("error", ref Error, Codecs.String);
        }
    }

    /// <summary>Something amiss that did not stop the answer.</summary>
    public sealed class MatchWarning : Message
    {
        public MatchWarningCode Code;
        public string Message = "";

        internal static readonly Codec<MatchWarning> Codec = Codecs.Of(() => new MatchWarning());

        internal override void Describe(Fields fields)
        {
            fields.One("code", ref Code, Enums.MatchWarningCode);
            fields.One("message", ref Message, Codecs.String);
        }
    }
}
