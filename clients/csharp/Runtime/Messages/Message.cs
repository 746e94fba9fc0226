// SPDX-License-Identifier: Apache-2.0

using System;
using System.Text;

namespace Skulk
{
    /// <summary>
    /// A message of Skulk's API. Each has the name and the fields that it has in proto/skulk/v1,
    /// whose comments explain them. A message or a number that is null is not given.
    /// </summary>
    public abstract class Message
    {
        internal Message() { }

        /// <summary>
        /// Reads protobuf's JSON. A level may also be all that `skulk level get --json` prints.
        /// </summary>
        /// <exception cref="FormatException">It names the line or the key at fault.</exception>
        public static T FromJson<T>(string json) where T : Message, new()
        {
            if (json == null) throw new ArgumentNullException(nameof(json));
            bool isLevel = typeof(T) == typeof(LevelDefinition);
            try
            {
                object parsed = JsonParser.Parse(json);
                if (isLevel) parsed = JsonParser.Member(parsed, "definition") ?? parsed;
                return Fields.Read(new T(), parsed, isStrict: true);
            }
            catch (FormatException fault) when (isLevel)
            {
                throw new FormatException(
                    fault.Message + "; `skulk level get FILE --json` prints a level in this form");
            }
        }

        /// <summary>As protobuf's JSON.</summary>
        public string ToJson()
        {
            var text = new StringBuilder();
            Fields.Write(text, this);
            return text.ToString();
        }

        /// <summary>The same as <see cref="ToJson"/>.</summary>
        public override string ToString() => ToJson();

        internal abstract void Describe(Fields fields);

        internal Message ShallowCopy() => (Message)MemberwiseClone();
    }
}
