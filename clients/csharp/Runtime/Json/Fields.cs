// SPDX-License-Identifier: Apache-2.0

using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Skulk
{
    /// <summary>
    /// One pass over the fields that a message lists, to read, write or copy them. It needs no
    /// reflection, so nothing is lost when IL2CPP strips a build.
    /// </summary>
    internal sealed class Fields
    {
        enum Pass { Read, Write, Copy }

        static readonly Fields Copying = new Fields { pass = Pass.Copy };

        Pass pass;
        Dictionary<string, object> unread;
        bool isStrict;
        StringBuilder text;

        public static T Read<T>(T message, object json, bool isStrict) where T : Message
        {
            var unread = json as Dictionary<string, object> ?? throw Codecs.Expected("an object");
            message.Describe(new Fields { pass = Pass.Read, unread = unread, isStrict = isStrict });
            if (!isStrict || unread.Count == 0) return message;
            throw new FormatException($"{typeof(T).Name} has no key \"{unread.Keys.First()}\"");
        }

        public static void Write(StringBuilder text, Message message)
        {
            message.Describe(new Fields { pass = Pass.Write, text = text.Append('{') });
            text.Append('}');
        }

        /// <summary>The copy shares nothing that can change, and has no null list or map.</summary>
        public static T Copy<T>(T message) where T : Message
        {
            var copy = (T)message.ShallowCopy();
            copy.Describe(Copying);
            return copy;
        }

        public void One<T>(string key, ref T value, Codec<T> codec)
        {
            if (pass == Pass.Copy) value = codec.Copy(value);
            else if (pass == Pass.Write && !codec.IsDefault(value)) codec.Write(Key(key), value);
            else if (Take(key, out object json)) value = ReadAt(key, null, json, codec);
        }

        public void Optional<T>(string key, ref T? value, Codec<T> codec) where T : struct
        {
            if (pass == Pass.Write && value.HasValue) codec.Write(Key(key), value.Value);
            else if (Take(key, out object json)) value = ReadAt(key, null, json, codec);
        }

        public void List<T>(string key, ref List<T> items, Codec<T> codec)
        {
            if (pass == Pass.Copy)
            {
                items = items == null ? new List<T>() : new List<T>(items);
                for (int i = 0; i < items.Count; i++) items[i] = codec.Copy(Given(key, items[i]));
            }
            else if (pass == Pass.Write && items?.Count > 0)
            {
                Key(key).Append('[');
                foreach (T item in items) codec.Write(Next(), Given(key, item));
                text.Append(']');
            }
            else if (Take(key, out object json))
            {
                var given = json as List<object> ?? throw Misshapen(key, "a list");
                foreach (object item in given) items.Add(ReadAt(key, items.Count, item, codec));
            }
        }

        public void Map<T>(string key, ref Dictionary<string, T> map, Codec<T> codec)
        {
            if (pass == Pass.Copy)
            {
                var original = map;
                map = new Dictionary<string, T>();
                if (original == null) return;
                foreach (var each in original) map[each.Key] = codec.Copy(Given(key, each.Value));
            }
            else if (pass == Pass.Write && map?.Count > 0)
            {
                Key(key).Append('{');
                foreach (var each in map) codec.Write(Key(each.Key), Given(key, each.Value));
                text.Append('}');
            }
            else if (Take(key, out object json))
            {
                var given = json as Dictionary<string, object> ?? throw Misshapen(key, "an object");
                foreach (string name in given.Keys)
                {
                    map[name] = ReadAt(key, name, given[name], codec);
                }
            }
        }

        StringBuilder Next()
        {
            char last = text[text.Length - 1];
            return last == '{' || last == '[' ? text : text.Append(',');
        }

        StringBuilder Key(string key)
        {
            Codecs.String.Write(Next(), key);
            return text.Append(':');
        }

        bool Take(string key, out object json)
        {
            json = null;
            if (pass != Pass.Read) return false;
            // People may write either spelling. The server writes only this one.
            if (isStrict && !unread.ContainsKey(key)) key = SnakeCase(key);
            return unread.TryGetValue(key, out json) && unread.Remove(key) && json != null;
        }

        T ReadAt<T>(string key, object index, object json, Codec<T> codec)
        {
            try
            {
                return codec.Read(json, isStrict);
            }
            catch (FormatException fault)
            {
                string place = index == null ? key : $"{key}[{index}]";
                throw new FormatException($"{place}: {fault.Message}");
            }
        }

        static string SnakeCase(string key) => string.Concat(
            key.Select(c => c < 'a' ? "_" + char.ToLowerInvariant(c) : c.ToString()));

        static FormatException Misshapen(string key, string shape) =>
            new FormatException($"{key}: expected {shape}");

        static T Given<T>(string key, T item) =>
            item != null ? item : throw new ArgumentException($"{key}: it may not hold null");
    }
}
