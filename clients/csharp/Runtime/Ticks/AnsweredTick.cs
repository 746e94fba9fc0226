// SPDX-License-Identifier: Apache-2.0

using System;
using System.Collections.Generic;

namespace Skulk
{
    /// <summary>It never changes, and none of it is the game's.</summary>
    internal sealed class AnsweredTick
    {
        public string EarlierToken;
        public TickRequest Request;
        public TickResponse Response;

        public Point Position(string id, double time)
        {
            time = Math.Min(time, Response.ValidUntil);
            for (int i = 0; i < Response.Moves.Count && i < Request.Npcs.Count; i++)
            {
                NpcMove move = Response.Moves[i];
                if (move.Id != id || move.Position == null) continue;
                return Along(move.Waypoints, move.NudgedTo ?? Request.Npcs[i].Position, time);
            }
            List<TickObserver> seekers = Request.Observers.FindAll(each => each.Seeker != null);
            for (int i = 0; i < Response.Seekers.Count && i < seekers.Count; i++)
            {
                SeekerMove move = Response.Seekers[i];
                if (move.ObserverId != id || move.Position == null) continue;
                return Along(move.Waypoints, move.NudgedTo ?? seekers[i].Position, time);
            }
            return null;
        }

        Point Along(List<Waypoint> waypoints, Point here, double time)
        {
            double leaves = Request.Time;
            foreach (Waypoint next in waypoints)
            {
                if (time < next.Time)
                {
                    double share = time <= leaves ? 0 : (time - leaves) / (next.Time - leaves);
                    return new Point(
                        here.X + share * (next.Position.X - here.X),
                        here.Y + share * (next.Position.Y - here.Y));
                }
                here = next.Position;
                leaves = next.Time;
            }
            return new Point(here.X, here.Y);
        }
    }
}
