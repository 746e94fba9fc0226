// SPDX-License-Identifier: Apache-2.0

using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>Keeps a match's ticks flowing, over one connection after another.</summary>
    internal sealed class TickStream
    {
        // A connection that lasts so long ends the back-off, even if it carried no tick.
        static readonly TimeSpan Steady = TimeSpan.FromSeconds(5);

        readonly Gateway gateway;
        readonly Level level;
        readonly TickLedger ledger;
        readonly Backoff backoff = new Backoff();
        volatile bool isConnected;
        bool wasToldOfClosing;
        bool fellSilent;

        public TickStream(Gateway gateway, Level level, TickLedger ledger)
        {
            this.gateway = gateway;
            this.level = level;
            this.ledger = ledger;
        }

        public bool IsConnected => isConnected;

        /// <summary>It ends, as cancelled, when the match is closed.</summary>
        public async Task RunAsync()
        {
            Task closed = Task.Delay(Timeout.Infinite, gateway.Closing);
            while (true)
            {
                await Task.Delay(backoff.Next(), gateway.Closing);
                bool isWorthRetrying = true;
                try
                {
                    await level.UseAsync(gateway, PlayAsync);
                }
                catch (SkulkException error)
                {
                    isWorthRetrying = Settle(error);
                }
                if (!isWorthRetrying) await Task.WhenAny(ledger.WhenWaiting(), closed);
            }
        }

        /// <summary>It ends only by throwing why.</summary>
        async Task<bool> PlayAsync(string levelId)
        {
            // If the level has just been submitted again, the tick that missed it is in flight.
            ledger.Retry();
            wasToldOfClosing = fellSilent = false;
            using (Call call = await gateway.OpenAsync("MatchService/StreamTicks"))
            {
                var age = Stopwatch.StartNew();
                isConnected = true;
                try
                {
                    for (bool isFirst = true; ; isFirst = false)
                    {
                        await ExchangeAsync(call, levelId, isFirst);
                    }
                }
                finally
                {
                    isConnected = false;
                    fellSilent = call.FellSilent;
                    if (age.Elapsed > Steady) backoff.Reset();
                }
            }
        }

        async Task ExchangeAsync(Call call, string levelId, bool isFirst)
        {
            // Reading even while idle answers pings, and learns that the server has gone.
            Task<TickResponse> reply = call.ReceiveAsync(TickResponse.Codec);
            if (!wasToldOfClosing) await Task.WhenAny(reply, ledger.WhenWaiting());
            call.Await(ledger.Allowed(gateway.Silence));
            if (!wasToldOfClosing && !reply.IsCompleted)
            {
                await call.SendAsync(ledger.Take(levelId, isFirst));
            }
            TickResponse response = await reply;
            call.Await(Timeout.InfiniteTimeSpan);
            if (response.Closing) wasToldOfClosing = true;
            else backoff.Reset();
            ledger.Accept(response);
        }

        /// <returns>False if connecting is of no use until there is a new tick.</returns>
        bool Settle(SkulkException error)
        {
            if (!error.MayPass)
            {
                ledger.Refuse(error);
                return false;
            }
            if (error.IsBreak && !wasToldOfClosing)
            {
                ledger.Blame(error, fellSilent);
                return true;
            }
            // A stream that is shed for its age is no fault.
            if (!error.Names("the stream has reached its age")) ledger.Report(error);
            ledger.Retry();
            return true;
        }
    }
}
