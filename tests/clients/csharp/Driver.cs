// Drives Skulk.Match for tests/system/test_clients.py. It is compiled with the package's sources,
// to borrow their JSON, and runs in a culture with a decimal comma and a dotless i.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using Skulk;

static class Driver
{
    static Match match;

    static void Main()
    {
        CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("tr-TR");
        var input = new StreamReader(Console.OpenStandardInput());
        var output = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
        for (string line; (line = input.ReadLine()) != null;)
        {
            var command = ((Dictionary<string, object>)JsonParser.Parse(line)).Single();
            try
            {
                output.WriteLine("{" + Obey(command.Key, command.Value) + "}");
            }
            catch (Exception fault) when (fault is ArgumentException || fault is FormatException)
            {
                output.WriteLine($"{{\"thrown\":{Quoted(fault.Message)}}}");
            }
        }
        match?.Dispose();
    }

    static string Obey(string command, object argument)
    {
        switch (command)
        {
            case "open": match = Open(argument); return "";
            case "send": match.Send(Read<TickRequest>(argument)); return "";
            case "warm": match.WarmAsync(Read<WarmLevelRequest>(argument)); return "";
            case "save": match.Save((string)argument); return "";
            case "poll": return Poll((double)argument);
            case "where": return Where(argument);
            case "cover": return Cover(Read<FindCoverRequest>(argument));
            case "read": return Mirror.Read(argument);
            case "enums": return Mirror.Enums();
            default: throw new NotSupportedException(command);
        }
    }

    static Match Open(object given)
    {
        Func<string, object> option = key => JsonParser.Member(given, key);
        var root = (string)option("rootCertificate");
        var options = new MatchOptions
        {
            Token = (string)option("token"),
            RootCertificate = root == null ? null : new X509Certificate2(root),
        };
        options.KeptTicks = (int?)(double?)option("keptTicks") ?? options.KeptTicks;
        options.SilenceSeconds = (double?)option("silenceSeconds") ?? options.SilenceSeconds;
        var address = (string)option("address");
        if (root != null && option("asGiven") == null)
        {
            TrustAsMonoDoes(root);
            options.RootCertificate = null;
            address = "https://" + address;
        }
        return option("levelId") != null
            ? new Match(address, (string)option("levelId"), options)
            : new Match(address, Read<LevelDefinition>(option("definition")), options);
    }

    // Mono can check an elliptic-curve authority only from its own store, so this process is given
    // one beside the certificate. test_engine_clients.py tries RootCertificate itself, "asGiven".
    static void TrustAsMonoDoes(string root)
    {
        string store = Directory.CreateDirectory(root + ".home/.mono/new-certs/Trust").FullName;
        File.Copy(root, Path.Combine(store, "root.pem"), true);
        Process.Start("openssl", $"rehash \"{store}\"").WaitForExit();
        Environment.SetEnvironmentVariable("XDG_CONFIG_HOME", root + ".home");
    }

    static string Poll(double time)
    {
        Latest latest = match.Latest(time);
        return $"\"answer\":{latest.Answer?.ToJson() ?? "null"},\"error\":{Json(latest.Error)}," +
            $"\"expired\":{Json(latest.Expired)},\"connected\":{Json(latest.Connected)}";
    }

    static string Where(object question)
    {
        Point place = match.Position(
            (string)JsonParser.Member(question, "id"), (double)JsonParser.Member(question, "time"));
        return $"\"position\":{place?.ToJson() ?? "null"}";
    }

    static string Cover(FindCoverRequest request)
    {
        try
        {
            var answer = match.FindCoverAsync(request).GetAwaiter().GetResult();
            return $"\"answer\":{answer},\"error\":null";
        }
        catch (SkulkException error)
        {
            return $"\"answer\":null,\"error\":{Json(error)}";
        }
    }

    static T Read<T>(object json) where T : Message, new() => Fields.Read(new T(), json, true);

    static string Json(bool value) => value ? "true" : "false";

    static string Json(SkulkException error) => error == null
        ? "null"
        : $"{{\"code\":{Quoted(error.Code)},\"message\":{Quoted(error.Message)}}}";

    public static string Quoted(string value)
    {
        var text = new StringBuilder();
        Codecs.String.Write(text, value);
        return text.ToString();
    }
}
