// SPDX-License-Identifier: Apache-2.0

using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>
    /// Which tick waits, which is in flight and which were answered. It is all that the game's
    /// threads share with the stream, and does no I/O.
    /// </summary>
    internal sealed class TickLedger
    {
        // The server's limit, which a long outage would otherwise pass.
        const int MostEvidence = 256;
        const int MostBreaks = 2;
        const int MostSilences = 3;

        readonly object gate = new object();
        readonly Queue<AnsweredTick> recent = new Queue<AnsweredTick>();
        readonly string matchId;
        readonly int keptTicks;
        ulong count;
        TickRequest waiting;
        TickRequest inFlight;
        // The next tick takes on its events and evidence.
        TickRequest refused;
        // What befell the unanswered tick, and those that it has superseded.
        int breaks;
        int silences;
        string token = "";
        volatile AnsweredTick newest;
        TickResponse gamesAnswer;
        SkulkException error;
        TaskCompletionSource<bool> arrival;

        public TickLedger(MatchOptions options)
        {
            if (options.KeptTicks < 0) throw new ArgumentException("KeptTicks: it is negative");
            keptTicks = options.KeptTicks;
            matchId = options.MatchId ?? Guid.NewGuid().ToString("N");
        }

        public AnsweredTick Newest => newest;

        /// <summary>Doubled by each silence, for the server may be making tables.</summary>
        public TimeSpan Allowed(TimeSpan silence) => TimeSpan.FromTicks(silence.Ticks << silences);

        public ulong Add(TickRequest request)
        {
            lock (gate)
            {
                request.Tick = ++count;
                TakeOn(waiting ?? refused, request);
                waiting = request;
                refused = null;
                arrival?.SetResult(true);
                arrival = null;
                return count;
            }
        }

        public Latest Latest(double time)
        {
            lock (gate)
            {
                bool expired = newest != null && time > newest.Response.ValidUntil;
                return new Latest { Answer = gamesAnswer, Expired = expired, Error = error };
            }
        }

        public List<RecordedTick> Recent()
        {
            AnsweredTick[] kept;
            lock (gate) kept = recent.ToArray();
            var ticks = kept.Select(
                tick => new RecordedTick { Request = tick.Request, Response = tick.Response }
            ).ToList();
            if (kept.Length == 0) return ticks;
            ticks[0].Request = Fields.Copy(kept[0].Request);
            ticks[0].Request.Token = kept[0].EarlierToken;
            return ticks;
        }

        /// <summary>Completes once a tick waits.</summary>
        public Task WhenWaiting()
        {
            lock (gate)
            {
                if (waiting != null) return Task.CompletedTask;
                // Or else the stream's work would be done inside the game's call.
                var apart = TaskCreationOptions.RunContinuationsAsynchronously;
                arrival = arrival ?? new TaskCompletionSource<bool>(apart);
                return arrival.Task;
            }
        }

        /// <summary>Puts the tick that waits in flight.</summary>
        public TickRequest Take(string levelId, bool isFirstOnStream)
        {
            lock (gate)
            {
                inFlight = waiting;
                waiting = null;
                inFlight.LevelId = levelId;
                inFlight.MatchId = matchId;
                inFlight.WithToken = true;
                inFlight.Token = isFirstOnStream ? token : "";
                return inFlight;
            }
        }

        public void Accept(TickResponse reply)
        {
            string laterToken = reply.Token;
            reply.Token = "";
            TickResponse copy = Fields.Copy(reply);
            lock (gate)
            {
                if (!reply.Closing && inFlight != null)
                {
                    inFlight.Token = "";
                    newest = new AnsweredTick
                    {
                        EarlierToken = token,
                        Request = inFlight,
                        Response = reply,
                    };
                    recent.Enqueue(newest);
                    if (recent.Count > keptTicks) recent.Dequeue();
                    gamesAnswer = copy;
                    error = null;
                    Land();
                }
                if (laterToken != "") token = laterToken;
            }
        }

        public void Report(SkulkException cause)
        {
            lock (gate) error = cause;
        }

        /// <summary>The tick in flight, if any, is to be sent again.</summary>
        public void Retry()
        {
            lock (gate)
            {
                if (waiting == null) waiting = inFlight;
                else TakeOn(inFlight, waiting);
                inFlight = null;
            }
        }

        /// <summary>For a lost connection, which the tick in flight may have caused.</summary>
        public void Blame(SkulkException cause, bool isSilence)
        {
            lock (gate)
            {
                error = cause;
                if (inFlight == null ||
                    (isSilence ? ++silences < MostSilences : ++breaks < MostBreaks))
                {
                    Retry();
                    return;
                }
                string charge = isSilence ? "went unanswered three times" : "ended two connections";
                string verdict = $"tick {Land().Tick} {charge}, and is dropped";
                error = new SkulkException(cause.Code, $"{verdict}: {cause.Message}");
            }
        }

        /// <summary>Drops the tick in flight or, if there is none, the one that waits.</summary>
        public void Refuse(SkulkException cause)
        {
            lock (gate)
            {
                error = cause;
                TickRequest dropped = Land();
                if (dropped == null)
                {
                    dropped = waiting;
                    waiting = null;
                }
                if (dropped == null) return;
                if (cause.Names("events")) dropped.Events.Clear();
                if (cause.Names("search.evidence")) dropped.Search?.Evidence.Clear();
                if (waiting == null) refused = dropped;
                else TakeOn(dropped, waiting);
            }
        }

        TickRequest Land()
        {
            TickRequest landed = inFlight;
            inFlight = null;
            breaks = silences = 0;
            return landed;
        }

        static void TakeOn(TickRequest older, TickRequest newer)
        {
            if (older == null) return;
            if (older.Events.Any()) TakeOnEvents(older, newer);
            if (older.Search == null || !(older.Search.WithMaps || older.Search.Evidence.Any()))
            {
                return;
            }
            newer.Search = newer.Search ?? new Search();
            newer.Search.WithMaps |= older.Search.WithMaps;
            TakeOnEvidence(older, newer);
        }

        /// <summary>Of a switch's events up to the tick's time, only the last has effect.</summary>
        static void TakeOnEvents(TickRequest older, TickRequest newer)
        {
            newer.Events.InsertRange(0, older.Events);
            var last = new HashSet<SwitchEvent>(newer.Events
                .Where(each => each.Time <= newer.Time)
                .OrderBy(each => each.Time)
                .GroupBy(each => each.Key, (key, events) => events.Last()));
            newer.Events.RemoveAll(each => each.Time <= newer.Time && !last.Contains(each));
        }

        static void TakeOnEvidence(TickRequest older, TickRequest newer)
        {
            // The server would refuse evidence of a target who has since left the match.
            var left = new HashSet<string>(older.Targets.Select(target => target.Id));
            left.ExceptWith(newer.Targets.Select(target => target.Id));
            var kept = older.Search.Evidence.FindAll(each => !left.Contains(each.TargetId));
            int excess = kept.Count + newer.Search.Evidence.Count - MostEvidence;
            newer.Search.Evidence.InsertRange(0, kept.Skip(excess));
        }
    }
}
