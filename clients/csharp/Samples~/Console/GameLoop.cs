// SPDX-License-Identifier: Apache-2.0

using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Skulk;

// A guard walks down the warehouse, and a thief keeps out of its sight.
static class GameLoop
{
    const double Step = 1.0 / 30;

    static int Main(string[] arguments)
    {
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("usage: GameLoop ADDRESS LEVEL.json");
            return 2;
        }
        var level = Message.FromJson<LevelDefinition>(File.ReadAllText(arguments[1]));
        var guard = new TickObserver { Id = "guard", Velocity = new Point(0, 1.5), Pace = 1.5 };
        var thief = new Npc { Id = "thief", Speed = 3, Radius = 0.3 };
        thief.Position = new Point(16, 7.5);
        var tick = new TickRequest { StepSeconds = Step, Observers = { guard }, Npcs = { thief } };

        using (var match = new Match(arguments[0], level))
        {
            // The loading screen. A game would await the task, or ask IsCompleted in each frame.
            var sample = new WarmLevelRequest { Observers = { guard }, Npcs = { thief } };
            Task warming = match.WarmAsync(sample);
            while (!warming.Wait(TimeSpan.FromSeconds(1)))
            {
                Console.Error.WriteLine(match.Latest(0).Error?.Message ?? "Loading");
            }
            while (tick.Time < 5)
            {
                Latest latest = match.Latest(tick.Time);
                if (latest.Error != null) Console.Error.WriteLine(latest.Error.Message);
                thief.Position = match.Position("thief", tick.Time) ?? thief.Position;
                guard.Position = new Point(9.5, 3 + 1.5 * tick.Time);
                match.Send(tick);
                Thread.Sleep(TimeSpan.FromSeconds(Step));
                // This game's clock stands still while it has no answer to go by.
                if (latest.Answer != null && !latest.Expired) tick.Time += Step;
            }
            match.Save("match.json");
            Console.WriteLine("The thief ends at " + thief.Position);
            return 0;
        }
    }
}
