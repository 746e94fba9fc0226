// SPDX-License-Identifier: Apache-2.0

using System.Security.Cryptography.X509Certificates;

namespace Skulk
{
    /// <summary>A match reads these once, as it is made.</summary>
    public sealed class MatchOptions
    {
        /// <summary>The bearer token, for a server that asks for one.</summary>
        public string Token;

        /// <summary>Turns TLS on, trusting this authority in place of the system's.</summary>
        public X509Certificate2 RootCertificate;

        /// <summary>How many recent ticks to keep for <see cref="Match.Save"/>.</summary>
        public int KeptTicks = 300;

        /// <summary>A server that owes an answer for so long counts as lost.</summary>
        public double SilenceSeconds = 10;

        /// <summary>For the server's logs. Random unless given.</summary>
        public string MatchId;
    }
}
