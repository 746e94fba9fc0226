// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>A sample of the match's observers and NPCs. They need no positions.</summary>
    public sealed class WarmLevelRequest : Message
    {
        public List<TickObserver> Observers = new List<TickObserver>();
        public List<Npc> Npcs = new List<Npc>();
        public List<string> AnalysisIds = new List<string>();
        public double? SearchCellSize;

        // These are the Match's business.
        internal string LevelId = "";

        internal override void Describe(Fields fields)
        {
            fields.One("levelId", ref LevelId, Codecs.String);
            fields.List("observers", ref Observers, TickObserver.Codec);
            fields.List("npcs", ref Npcs, Npc.Codec);
            fields.List("analysisIds", ref AnalysisIds, Codecs.String);
            fields.Optional("searchCellSize", ref SearchCellSize, Codecs.Double);
        }
    }

    /// <summary>What has been prepared.</summary>
    public sealed class WarmLevelResponse : Message
    {
        public uint Tables;
        public ulong Bytes;

        internal static readonly Codec<WarmLevelResponse> Codec =
            Codecs.Of(() => new WarmLevelResponse());

        internal override void Describe(Fields fields)
        {
            fields.One("tables", ref Tables, Codecs.UInt32);
            fields.One("bytes", ref Bytes, Codecs.UInt64);
        }
    }
}
