// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>Someone for observers to notice, and seekers to look for.</summary>
    public sealed class Target : Message
    {
        public string Id = "";
        public string Team = "";
        public Point Position;
        public double Radius;
        public Stance Stance;
        public double? Speed;

        internal static readonly Codec<Target> Codec = Codecs.Of(() => new Target());

        internal override void Describe(Fields fields)
        {
            fields.One("id", ref Id, Codecs.String);
            fields.One("team", ref Team, Codecs.String);
            fields.One("position", ref Position, Point.Codec);
            fields.One("radius", ref Radius, Codecs.Double);
            fields.One("stance", ref Stance, Enums.Stance);
            fields.Optional("speed", ref Speed, Codecs.Double);
        }
    }

    /// <summary>An observer and a target.</summary>
    public sealed class Pair : Message
    {
        public string ObserverId = "";
        public string TargetId = "";

        internal static readonly Codec<Pair> Codec = Codecs.Of(() => new Pair());

        internal override void Describe(Fields fields)
        {
            fields.One("observerId", ref ObserverId, Codecs.String);
            fields.One("targetId", ref TargetId, Codecs.String);
        }
    }

    /// <summary>How observers notice targets.</summary>
    public sealed class Perception : Message
    {
        public List<Pair> Pairs = new List<Pair>();
        public double? MaxDistance;
        public double? LeastRate;
        public double? Gain;
        public double? Decay;
        public string ModelId = "";

        internal static readonly Codec<Perception> Codec = Codecs.Of(() => new Perception());

        internal override void Describe(Fields fields)
        {
            fields.List("pairs", ref Pairs, Pair.Codec);
            fields.Optional("maxDistance", ref MaxDistance, Codecs.Double);
            fields.Optional("leastRate", ref LeastRate, Codecs.Double);
            fields.Optional("gain", ref Gain, Codecs.Double);
            fields.Optional("decay", ref Decay, Codecs.Double);
            fields.One("modelId", ref ModelId, Codecs.String);
        }
    }

    /// <summary>The game's own word on how well a target can be seen.</summary>
    public sealed class PairVisibility : Message
    {
        public Pair Pair;
        public double Visibility;

        internal static readonly Codec<PairVisibility> Codec =
            Codecs.Of(() => new PairVisibility());

        internal override void Describe(Fields fields)
        {
            fields.One("pair", ref Pair, Pair.Codec);
            fields.One("visibility", ref Visibility, Codecs.Double);
        }
    }

    /// <summary>How aware an observer is of a target, and why.</summary>
    public sealed class Notice : Message
    {
        public string ObserverId = "";
        public string TargetId = "";
        public double Distance;
        public double Bearing;
        public double Sight;
        public double Rate;
        public double Awareness;

        internal static readonly Codec<Notice> Codec = Codecs.Of(() => new Notice());

        internal override void Describe(Fields fields)
        {
            fields.One("observerId", ref ObserverId, Codecs.String);
            fields.One("targetId", ref TargetId, Codecs.String);
            fields.One("distance", ref Distance, Codecs.Double);
            fields.One("bearing", ref Bearing, Codecs.Double);
            fields.One("sight", ref Sight, Codecs.Double);
            fields.One("rate", ref Rate, Codecs.Double);
            fields.One("awareness", ref Awareness, Codecs.Double);
        }
    }
}
