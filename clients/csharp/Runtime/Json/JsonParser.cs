// SPDX-License-Identifier: Apache-2.0

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Skulk
{
    /// <summary>
    /// Turns JSON into dictionaries, lists, strings, doubles, bools and nulls. Unity has no
    /// parser that reads maps, and the package takes no dependency.
    /// </summary>
    internal sealed class JsonParser
    {
        const int MostDepth = 64;
        const string Escapes = "\"\\/bfnrt";
        const string Escaped = "\"\\/\b\f\n\r\t";

        readonly string text;
        int at;

        JsonParser(string text)
        {
            this.text = text;
        }

        public static object Parse(string text)
        {
            var parser = new JsonParser(text);
            parser.Take('\uFEFF');
            object value = parser.ReadValue(0);
            parser.SkipSpace();
            if (parser.at < text.Length) throw parser.Expected("the end");
            return value;
        }

        /// <summary>Null unless it is an object with that key.</summary>
        public static object Member(object json, string key)
        {
            var members = json as Dictionary<string, object>;
            return members != null && members.TryGetValue(key, out object value) ? value : null;
        }

        object ReadValue(int depth)
        {
            if (depth > MostDepth) throw Fault("it is nested too deeply");
            if (Take('{')) return ReadObject(depth);
            if (Take('[')) return ReadArray(depth);
            if (Take('"')) return ReadString();
            if (TakeWord("true")) return true;
            if (TakeWord("false")) return false;
            if (TakeWord("null")) return null;
            return ReadNumber();
        }

        Dictionary<string, object> ReadObject(int depth)
        {
            var members = new Dictionary<string, object>();
            if (Take('}')) return members;
            do
            {
                if (!Take('"')) throw Expected("a key in double quotes");
                string key = ReadString();
                if (members.ContainsKey(key)) throw Fault($"the key \"{key}\" is given twice");
                if (!Take(':')) throw Expected("a colon");
                members[key] = ReadValue(depth + 1);
            } while (Take(','));
            if (!Take('}')) throw Expected("a comma or }");
            return members;
        }

        List<object> ReadArray(int depth)
        {
            var items = new List<object>();
            if (Take(']')) return items;
            do
            {
                items.Add(ReadValue(depth + 1));
            } while (Take(','));
            if (!Take(']')) throw Expected("a comma or ]");
            return items;
        }

        string ReadString()
        {
            StringBuilder pieces = null;
            while (true)
            {
                int start = at;
                while (at < text.Length && text[at] != '"' && text[at] != '\\') at++;
                if (at == text.Length) throw Expected("a closing quote");
                string piece = text.Substring(start, at - start);
                if (text[at++] == '"') return pieces?.Append(piece).ToString() ?? piece;
                pieces = (pieces ?? new StringBuilder()).Append(piece).Append(ReadEscape());
            }
        }

        char ReadEscape()
        {
            int simple = at < text.Length ? Escapes.IndexOf(text[at]) : -1;
            if (simple >= 0)
            {
                at++;
                return Escaped[simple];
            }
            ushort unit = 0;
            bool isUnit = at + 5 <= text.Length && text[at] == 'u' && ushort.TryParse(
                text.Substring(at + 1, 4), NumberStyles.AllowHexSpecifier,
                CultureInfo.InvariantCulture, out unit);
            if (!isUnit) throw Expected("an escape, such as \\\\ or \\u00e9");
            at += 5;
            return (char)unit;
        }

        double ReadNumber()
        {
            int end = at;
            while (end < text.Length && "0123456789.-+eE".IndexOf(text[end]) >= 0) end++;
            bool isNumber = double.TryParse(
                text.Substring(at, end - at), NumberStyles.Float, CultureInfo.InvariantCulture,
                out double number);
            if (!isNumber) throw Expected("a value");
            at = end;
            return number;
        }

        bool Take(char symbol)
        {
            SkipSpace();
            if (at == text.Length || text[at] != symbol) return false;
            at++;
            return true;
        }

        bool TakeWord(string word)
        {
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
            at += word.Length;
            return true;
        }

        void SkipSpace()
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
        }

        FormatException Expected(string what) => Fault("expected " + what);

        FormatException Fault(string cause) =>
            new FormatException($"line {1 + text.Take(at).Count(c => c == '\n')}: {cause}");
    }
}
