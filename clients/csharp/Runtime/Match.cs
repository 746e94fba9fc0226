// SPDX-License-Identifier: Apache-2.0

using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>
    /// One match on one level, through skulkd's gateway. Nothing here waits on the network, and
    /// any thread may call it. Requests are copied, so the game may change and send them again.
    /// </summary>
    public sealed class Match : IDisposable
    {
        readonly CancellationTokenSource closing = new CancellationTokenSource();
        readonly Gateway gateway;
        readonly Level level;
        readonly TickLedger ledger;
        readonly TickStream stream;

        /// <summary>On a level that is submitted whenever the server lacks it.</summary>
        /// <param name="address">HOST:PORT, or https://HOST:PORT.</param>
        /// <param name="definition">The level.</param>
        /// <param name="options">Null for the defaults.</param>
        public Match(string address, LevelDefinition definition, MatchOptions options = null)
            : this(address, new Level(CopyOf(definition, nameof(definition))), options) { }

        /// <summary>On a level that the server has.</summary>
        public Match(string address, string levelId, MatchOptions options = null)
            : this(address, new Level(levelId), options) { }

        Match(string address, Level level, MatchOptions options)
        {
            options = options ?? new MatchOptions();
            this.level = level;
            gateway = new Gateway(address, options, closing.Token);
            ledger = new TickLedger(options);
            stream = new TickStream(gateway, level, ledger);
            Task.Run(stream.RunAsync);
        }

        /// <summary>Supersedes a tick that still waits, keeping its events and evidence.</summary>
        /// <returns>The tick's number, which its answer repeats.</returns>
        public ulong Send(TickRequest request)
        {
            RequireOpen();
            return ledger.Add(CopyOf(request, nameof(request)));
        }

        /// <summary>The newest answer and error, at a time on the match's clock.</summary>
        public Latest Latest(double time)
        {
            Latest latest = ledger.Latest(time);
            latest.Connected = stream.IsConnected && !closing.IsCancellationRequested;
            return latest;
        }

        /// <summary>Where the newest answer puts an NPC or a seeker, or else null.</summary>
        public Point Position(string id, double time) => ledger.Newest?.Position(id, time);

        /// <summary>
        /// Has the server prepare for such observers and NPCs, so that no tick waits for a table.
        /// It keeps trying while the server is out of reach. A loading screen may await the task
        /// or ask IsCompleted. It may also be ignored, for a refusal is the latest error too.
        /// </summary>
        public Task<WarmLevelResponse> WarmAsync(WarmLevelRequest sample)
        {
            RequireOpen();
            WarmLevelRequest request = CopyOf(sample, nameof(sample));
            return Task.Run(() => KeepWarmingAsync(request), closing.Token);
        }

        /// <summary>The best spots for one NPC. It is tried once, for they soon go stale.</summary>
        /// <exception cref="SkulkException">From the task, if it fails.</exception>
        public Task<FindCoverResponse> FindCoverAsync(FindCoverRequest question)
        {
            RequireOpen();
            FindCoverRequest request = CopyOf(question, nameof(question));
            return Task.Run(() => level.UseAsync(gateway, levelId =>
            {
                request.LevelId = levelId;
                return gateway.CallAsync(
                    "MatchService/FindCover", request, FindCoverResponse.Codec, gateway.Silence);
            }), closing.Token);
        }

        /// <summary>Writes the recent ticks, for `skulk replay`. It waits for the disk.</summary>
        public void Save(string path)
        {
            var recording = new Recording
            {
                Version = 1,
                Ticks = ledger.Recent(),
                LevelId = level.Id,
                Definition = level.Definition,
            };
            File.WriteAllText(path, recording.ToJson() + "\n");
        }

        /// <summary>Abandons what is unanswered. The last answer and recent ticks stay.</summary>
        public void Dispose() => closing.Cancel();

        async Task<WarmLevelResponse> KeepWarmingAsync(WarmLevelRequest request)
        {
            var backoff = new Backoff();
            while (true)
            {
                await Task.Delay(backoff.Next(), closing.Token);
                try
                {
                    return await level.UseAsync(gateway, levelId =>
                    {
                        request.LevelId = levelId;
                        // The server finishes a table even if the call gives up, so tries add up.
                        return gateway.CallAsync(
                            "MatchService/WarmLevel", request, WarmLevelResponse.Codec,
                            gateway.Silence);
                    });
                }
                catch (SkulkException error)
                {
                    if (error.MayPass) continue;
                    ledger.Report(error);
                    throw;
                }
            }
        }

        void RequireOpen()
        {
            if (closing.IsCancellationRequested) throw new ObjectDisposedException(nameof(Match));
        }

        static T CopyOf<T>(T message, string name) where T : Message =>
            Fields.Copy(message ?? throw new ArgumentNullException(name));
    }
}
