// Drives Skulk.Match for tests/system/libraries. It is compiled with the package's sources, to
// borrow their JSON, and runs in a culture with a decimal comma and a dotless i.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Threading.Tasks;
using Skulk;

static class Driver
{
    static Match match;
    static Task<WarmLevelResponse> warming;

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
        // Mono's own shutdown now and then stalls for half a minute.
        ExitAtOnce(0);
    }

    [DllImport("libc", EntryPoint = "_exit")]
    static extern void ExitAtOnce(int status);

    static string Obey(string command, object argument)
    {
        switch (command)
        {
            case "open": match = Open(argument); return "";
            case "close": match?.Dispose(); return "";
            case "send": return $"\"tick\":{match.Send(Read<TickRequest>(argument))}";
            case "warm": warming = match.WarmAsync(Read<WarmLevelRequest>(argument)); return "";
            case "warmed":
                return "\"outcome\":" + (warming.IsCompleted ? "{" + Await(warming) + "}" : "null");
            case "save": match.Save((string)argument); return "";
            case "latest": return Latest((double)argument);
            case "position": return Position(argument);
            case "cover": return Await(match.FindCoverAsync(Read<FindCoverRequest>(argument)));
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
            MatchId = (string)option("matchId"),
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
    // one beside the certificate. test_access.py also tries RootCertificate itself, "asGiven".
    static void TrustAsMonoDoes(string root)
    {
        string store = Directory.CreateDirectory(root + ".home/.mono/new-certs/Trust").FullName;
        File.Copy(root, Path.Combine(store, "root.pem"), true);
        Process.Start("openssl", $"rehash \"{store}\"").WaitForExit();
        Environment.SetEnvironmentVariable("XDG_CONFIG_HOME", root + ".home");
    }

    static string Latest(double time)
    {
        Latest latest = match.Latest(time);
        return $"\"answer\":{latest.Answer?.ToJson() ?? "null"},\"error\":{Json(latest.Error)}," +
            $"\"expired\":{Json(latest.Expired)},\"connected\":{Json(latest.Connected)}";
    }

    static string Position(object question)
    {
        Point place = match.Position(
            (string)JsonParser.Member(question, "id"), (double)JsonParser.Member(question, "time"));
        return $"\"position\":{place?.ToJson() ?? "null"}";
    }

    static string Await<T>(Task<T> task)
    {
        try
        {
            return $"\"answer\":{task.GetAwaiter().GetResult()},\"error\":null";
        }
        catch (OperationCanceledException)
        {
            return "\"answer\":null,\"error\":{\"code\":\"CANCELLED\"}";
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
