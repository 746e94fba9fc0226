// SPDX-License-Identifier: Apache-2.0

using System;
using System.Globalization;
using System.Text;

namespace Skulk
{
    /// <summary>How values of one type are read, written and copied.</summary>
    internal sealed class Codec<T>
    {
        /// <summary>From parsed JSON, and whether an unknown key or name is an error.</summary>
        public Func<object, bool, T> Read;
        public Action<StringBuilder, T> Write;
        /// <summary>A field at its default is not written.</summary>
        public Func<T, bool> IsDefault;
        public Func<T, T> Copy = value => value;
    }

    /// <summary>Protobuf's JSON mapping, the same in every culture.</summary>
    internal static class Codecs
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        public static readonly Codec<bool> Bool = new Codec<bool>
        {
            Read = (json, _) => json is bool ? (bool)json : throw Expected("true or false"),
            Write = (text, value) => text.Append(value ? "true" : "false"),
            IsDefault = value => !value,
        };

        public static readonly Codec<double> Double = new Codec<double>
        {
            Read = (json, _) => ReadNumber(json),
            Write = WriteNumber,
            IsDefault = value => value == 0,
        };

        public static readonly Codec<float> Float = new Codec<float>
        {
            Read = (json, _) => (float)ReadNumber(json),
            Write = (text, value) => WriteNumber(text, value),
            IsDefault = value => value == 0,
        };

        public static readonly Codec<uint> UInt32 = new Codec<uint>
        {
            Read = (json, _) => (uint)ReadWhole(json, uint.MaxValue),
            Write = (text, value) => text.Append(value.ToString(Invariant)),
            IsDefault = value => value == 0,
        };

        public static readonly Codec<ulong> UInt64 = new Codec<ulong>
        {
            Read = (json, _) => ReadWhole(json, ulong.MaxValue),
            Write = (text, value) => WriteString(text, value.ToString(Invariant)),
            IsDefault = value => value == 0,
        };

        /// <summary>Bytes too, which stay in base64.</summary>
        public static readonly Codec<string> String = new Codec<string>
        {
            Read = (json, _) => json as string ?? throw Expected("a string"),
            Write = WriteString,
            IsDefault = string.IsNullOrEmpty,
            Copy = value => value ?? "",
        };

        /// <summary>For an enum whose values count up from 0, which is UNSPECIFIED.</summary>
        public static Codec<T> Enum<T>(string prefix, params string[] shortNames) where T : struct
        {
            var names = new string[shortNames.Length + 1];
            for (int i = 0; i < names.Length; i++)
            {
                names[i] = prefix + (i == 0 ? "UNSPECIFIED" : shortNames[i - 1]);
            }
            return new Codec<T>
            {
                Read = (json, isStrict) =>
                {
                    int number = json is double
                        ? (int)ReadWhole(json, int.MaxValue)
                        : Array.IndexOf(names, json as string);
                    if (number < 0 && isStrict) throw Expected(string.Join(", ", names));
                    return (T)(object)Math.Max(number, 0);
                },
                Write = (text, value) =>
                {
                    int number = (int)(object)value;
                    if (number >= 0 && number < names.Length) WriteString(text, names[number]);
                    else text.Append(number.ToString(Invariant));
                },
                IsDefault = value => (int)(object)value == 0,
            };
        }

        public static Codec<T> Of<T>(Func<T> create) where T : Message => new Codec<T>
        {
            Read = (json, isStrict) => Fields.Read(create(), json, isStrict),
            Write = (text, message) => Fields.Write(text, message),
            IsDefault = message => message == null,
            Copy = message => message == null ? null : Fields.Copy(message),
        };

        public static FormatException Expected(string what) =>
            new FormatException("expected " + what);

        static double ReadNumber(object json)
        {
            if (json is double) return (double)json;
            if (double.TryParse(json as string, NumberStyles.Float, Invariant, out double number))
            {
                return number;
            }
            throw Expected("a number");
        }

        static ulong ReadWhole(object json, ulong most)
        {
            // A longer bare number may have lost digits. It gets an exponent here, and so fails.
            string digits = json is double ? ((double)json).ToString("G15", Invariant) : null;
            bool isWhole = ulong.TryParse(
                digits ?? json as string, NumberStyles.None, Invariant, out ulong number);
            if (isWhole && number <= most) return number;
            throw Expected($"a whole number from 0 to {most}, in quotes if it has over 15 digits");
        }

        static void WriteNumber(StringBuilder text, double value)
        {
            // "R" is shorter, but does not always read back the same before .NET Core 3.
            string digits = value.ToString("G17", Invariant);
            if (double.IsNaN(value) || double.IsInfinity(value)) WriteString(text, digits);
            else text.Append(digits);
        }

        static void WriteString(StringBuilder text, string value)
        {
            text.Append('"');
            foreach (char unit in value)
            {
                if (unit < ' ') text.Append("\\u").Append(((int)unit).ToString("x4", Invariant));
                else if (unit == '"' || unit == '\\') text.Append('\\').Append(unit);
                else text.Append(unit);
            }
            text.Append('"');
        }
    }
}
