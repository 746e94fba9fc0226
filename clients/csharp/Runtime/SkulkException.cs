// SPDX-License-Identifier: Apache-2.0

using System;

namespace Skulk
{
    /// <summary>What the server refused, or why it is out of reach.</summary>
    public sealed class SkulkException : Exception
    {
        internal SkulkException(string code, string message, bool isBreak = false) : base(message)
        {
            Code = code;
            IsBreak = isBreak;
        }

        /// <summary>The name of a gRPC status, such as "NOT_FOUND".</summary>
        public string Code { get; }

        /// <summary>The connection ended without a word from the server.</summary>
        internal bool IsBreak { get; }

        /// <summary>It may work later. Only the message tells load from a limit.</summary>
        internal bool MayPass =>
            Code == "UNAVAILABLE" || Code == "ABORTED" || (Code == "RESOURCE_EXHAUSTED" &&
                (Message.EndsWith("again later", StringComparison.Ordinal) ||
                    Message.EndsWith("slow down", StringComparison.Ordinal)));

        internal bool Names(string field) => Message.StartsWith(field, StringComparison.Ordinal);

        internal static SkulkException FromJson(object json) => new SkulkException(
            JsonParser.Member(json, "code") as string ?? throw Codecs.Expected("an error's code"),
            JsonParser.Member(json, "message") as string ?? "");

        internal static SkulkException Break(string cause) =>
            new SkulkException("UNAVAILABLE", cause, isBreak: true);
    }
}
