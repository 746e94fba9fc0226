// SPDX-License-Identifier: Apache-2.0

using System;
using System.Linq;

namespace Skulk
{
    /// <summary>What the server refused, or why it is out of reach.</summary>
    public sealed class SkulkException : Exception
    {
        static readonly string[] PassingCodes =
            { "ABORTED", "CANCELLED", "DEADLINE_EXCEEDED", "UNAVAILABLE" };
        static readonly string[] OverloadEndings =
            { "again later", "try again", "slow down", "Threadpool Exhausted" };

        internal SkulkException(string code, string message, bool isBreak = false) : base(message)
        {
            Code = code;
            IsBreak = isBreak;
        }

        /// <summary>The name of a gRPC status, such as "NOT_FOUND".</summary>
        public string Code { get; }

        /// <summary>The connection ended without a word from the server.</summary>
        internal bool IsBreak { get; }

        /// <summary>The same request may succeed later.</summary>
        internal bool MayPass => PassingCodes.Contains(Code) || IsOverload;

        /// <summary>A limit has the same code. The API promises the endings.</summary>
        bool IsOverload => Code == "RESOURCE_EXHAUSTED" &&
            OverloadEndings.Any(ending => Message.EndsWith(ending, StringComparison.Ordinal));

        internal bool Names(string field) => Message.StartsWith(field, StringComparison.Ordinal);

        internal static SkulkException FromJson(object json) => new SkulkException(
            JsonParser.Member(json, "code") as string ?? throw Codecs.Expected("an error's code"),
            JsonParser.Member(json, "message") as string ?? "");

        internal static SkulkException Break(string cause) =>
            new SkulkException("UNAVAILABLE", cause, isBreak: true);
    }
}
