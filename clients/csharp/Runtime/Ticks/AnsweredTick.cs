// SPDX-License-Identifier: Apache-2.0

namespace Skulk
{
    /// <summary>It never changes, and none of it is the game's.</summary>
    internal sealed class AnsweredTick
    {
        public string EarlierToken;
        public TickRequest Request;
        public TickResponse Response;

        public Point Position(string npcId, double time)
        {
            for (int i = 0; i < Response.Moves.Count && i < Request.Npcs.Count; i++)
            {
                NpcMove move = Response.Moves[i];
                if (move.Id != npcId || move.Position == null) continue;
                if (move.Waypoints.Count == 0) return new Point(move.Position.X, move.Position.Y);
                return Along(move, move.NudgedTo ?? Request.Npcs[i].Position, time);
            }
            return null;
        }

        Point Along(NpcMove move, Point here, double time)
        {
            double leaves = Request.Time;
            foreach (Waypoint next in move.Waypoints)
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
