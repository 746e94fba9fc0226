// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>Floors and barriers. Shapes may overlap, touch and leave the floor.</summary>
    public sealed class LevelDefinition : Message
    {
        public List<Polygon> Floors = new List<Polygon>();
        public List<Barrier> Barriers = new List<Barrier>();
        public Dictionary<string, Polyline> Routes = new Dictionary<string, Polyline>();
        public Dictionary<string, Point> Points = new Dictionary<string, Point>();
        public Dictionary<string, Region> Regions = new Dictionary<string, Region>();
        public Frame Frame;

        internal static readonly Codec<LevelDefinition> Codec =
            Codecs.Of(() => new LevelDefinition());

        internal override void Describe(Fields fields)
        {
            fields.List("floors", ref Floors, Polygon.Codec);
            fields.List("barriers", ref Barriers, Barrier.Codec);
            fields.Map("routes", ref Routes, Polyline.Codec);
            fields.Map("points", ref Points, Point.Codec);
            fields.Map("regions", ref Regions, Region.Codec);
            fields.One("frame", ref Frame, Frame.Codec);
        }
    }

    /// <summary>A polygon or else a line, which a switch may put in place and take away.</summary>
    public sealed class Barrier : Message
    {
        public Polygon Polygon;
        public Polyline Line;
        public BarrierKind Kind;
        public string SwitchKey = "";
        public bool StartsOff;

        internal static readonly Codec<Barrier> Codec = Codecs.Of(() => new Barrier());

        internal override void Describe(Fields fields)
        {
            fields.One("polygon", ref Polygon, Polygon.Codec);
            fields.One("line", ref Line, Polyline.Codec);
            fields.One("kind", ref Kind, Enums.BarrierKind);
            fields.One("switchKey", ref SwitchKey, Codecs.String);
            fields.One("startsOff", ref StartsOff, Codecs.Bool);
        }
    }

    /// <summary>How the level's plane lies in its source. No result depends on it.</summary>
    public sealed class Frame : Message
    {
        public bool YDown;
        public string Units = "";
        public string Axes = "";
        public double? Height;
        public double? Scale;
        public Point OriginDegrees;

        internal static readonly Codec<Frame> Codec = Codecs.Of(() => new Frame());

        internal override void Describe(Fields fields)
        {
            fields.One("yDown", ref YDown, Codecs.Bool);
            fields.One("units", ref Units, Codecs.String);
            fields.One("axes", ref Axes, Codecs.String);
            fields.Optional("height", ref Height, Codecs.Double);
            fields.Optional("scale", ref Scale, Codecs.Double);
            fields.One("originDegrees", ref OriginDegrees, Point.Codec);
        }
    }

    internal sealed class SubmitLevelRequest : Message
    {
        public LevelDefinition Definition;

        internal override void Describe(Fields fields)
        {
            fields.One("definition", ref Definition, LevelDefinition.Codec);
        }
    }
}
