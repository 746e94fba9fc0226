// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>In the level's plane, and in its author's units.</summary>
    public sealed class Point : Message
    {
        public double X;
        public double Y;

        public Point() { }

        public Point(double x, double y)
        {
            X = x;
            Y = y;
        }

        internal static readonly Codec<Point> Codec = Codecs.Of(() => new Point());

        internal override void Describe(Fields fields)
        {
            fields.One("x", ref X, Codecs.Double);
            fields.One("y", ref Y, Codecs.Double);
        }
    }

    /// <summary>An open line.</summary>
    public sealed class Polyline : Message
    {
        public List<Point> Points = new List<Point>();

        internal static readonly Codec<Polyline> Codec = Codecs.Of(() => new Polyline());

        internal override void Describe(Fields fields)
        {
            fields.List("points", ref Points, Point.Codec);
        }
    }

    /// <summary>A closed line, which need not repeat its first point.</summary>
    public sealed class Ring : Message
    {
        public List<Point> Points = new List<Point>();

        internal static readonly Codec<Ring> Codec = Codecs.Of(() => new Ring());

        internal override void Describe(Fields fields)
        {
            fields.List("points", ref Points, Point.Codec);
        }
    }

    /// <summary>An outline, less its holes.</summary>
    public sealed class Polygon : Message
    {
        public Ring Outline;
        public List<Ring> Holes = new List<Ring>();

        internal static readonly Codec<Polygon> Codec = Codecs.Of(() => new Polygon());

        internal override void Describe(Fields fields)
        {
            fields.One("outline", ref Outline, Ring.Codec);
            fields.List("holes", ref Holes, Ring.Codec);
        }
    }

    /// <summary>The union of its polygons.</summary>
    public sealed class Region : Message
    {
        public List<Polygon> Polygons = new List<Polygon>();

        internal static readonly Codec<Region> Codec = Codecs.Of(() => new Region());

        internal override void Describe(Fields fields)
        {
            fields.List("polygons", ref Polygons, Polygon.Codec);
        }
    }

    /// <summary>Where to be, and when.</summary>
    public sealed class Waypoint : Message
    {
        public Point Position;
        public double Time;

        internal static readonly Codec<Waypoint> Codec = Codecs.Of(() => new Waypoint());

        internal override void Describe(Fields fields)
        {
            fields.One("position", ref Position, Point.Codec);
            fields.One("time", ref Time, Codecs.Double);
        }
    }
}
