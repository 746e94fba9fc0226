// SPDX-License-Identifier: Apache-2.0

using System.Collections.Generic;

namespace Skulk
{
    /// <summary>What `skulk replay` reads.</summary>
    internal sealed class Recording : Message
    {
        public uint Version;
        public string LevelId = "";
        public LevelDefinition Definition;
        public List<RecordedTick> Ticks = new List<RecordedTick>();

        internal override void Describe(Fields fields)
        {
            fields.One("version", ref Version, Codecs.UInt32);
            fields.One("levelId", ref LevelId, Codecs.String);
            fields.One("definition", ref Definition, LevelDefinition.Codec);
            fields.List("ticks", ref Ticks, RecordedTick.Codec);
        }
    }

    internal sealed class RecordedTick : Message
    {
        public TickRequest Request;
        public TickResponse Response;

        internal static readonly Codec<RecordedTick> Codec = Codecs.Of(() => new RecordedTick());

        internal override void Describe(Fields fields)
        {
            fields.One("request", ref Request, TickRequest.Codec);
            fields.One("response", ref Response, TickResponse.Codec);
        }
    }
}
