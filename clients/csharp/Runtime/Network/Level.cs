// SPDX-License-Identifier: Apache-2.0

using System;
using System.Threading;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>A match's level, which is submitted whenever the server lacks it.</summary>
    internal sealed class Level
    {
        const int MostPatience = 64;

        static readonly Codec<string> IdInReply = new Codec<string>
        {
            Read = (json, _) => JsonParser.Member(JsonParser.Member(json, "level"), "id") as string
                ?? throw Codecs.Expected("a level's id"),
        };

        readonly SemaphoreSlim turn = new SemaphoreSlim(1);
        volatile string id = "";
        volatile bool isMissing;
        // In silences. A large level may take longer than any tick.
        int patience = 1;

        public Level(LevelDefinition definition)
        {
            Definition = definition;
            isMissing = true;
        }

        public Level(string levelId)
        {
            id = levelId ?? throw new ArgumentNullException(nameof(levelId));
        }

        /// <summary>Empty until the server has said.</summary>
        public string Id => id;

        public LevelDefinition Definition { get; }

        /// <summary>Runs a call with the level's id, and once more if the level had gone.</summary>
        public async Task<T> UseAsync<T>(Gateway gateway, Func<string, Task<T>> call)
        {
            for (bool isRepeat = false; ; isRepeat = true)
            {
                if (isMissing) await SubmitAsync(gateway);
                try
                {
                    return await call(id);
                }
                catch (SkulkException error) when (
                    Definition != null && error.Code == "NOT_FOUND" && error.Names("level_id:"))
                {
                    isMissing = true;
                    if (isRepeat) throw new SkulkException("UNAVAILABLE", error.Message);
                }
            }
        }

        async Task SubmitAsync(Gateway gateway)
        {
            await turn.WaitAsync(gateway.Closing);
            try
            {
                if (!isMissing) return;
                var request = new SubmitLevelRequest { Definition = Definition };
                var time = TimeSpan.FromTicks(patience * gateway.Silence.Ticks);
                id = await gateway.CallAsync("LevelService/SubmitLevel", request, IdInReply, time);
                isMissing = false;
            }
            catch (SkulkException error) when (error.IsBreak)
            {
                patience = Math.Min(2 * patience, MostPatience);
                // No tick is to blame.
                throw new SkulkException(error.Code, error.Message);
            }
            finally
            {
                turn.Release();
            }
        }
    }
}
