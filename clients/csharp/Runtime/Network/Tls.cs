// SPDX-License-Identifier: Apache-2.0

using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Security.Authentication;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>TLS that trusts the system's authorities, or else only the game's own.</summary>
    internal static class Tls
    {
        const string AlternativeNames = "2.5.29.17";
        const byte DnsNameTag = 0x82;
        const byte AddressTag = 0x87;

        public static async Task<Stream> SecureAsync(
            Stream stream, string host, X509Certificate2 root)
        {
            // Mono reports a wrong name as a fault of the chain, so its verdict is of no use here.
            RemoteCertificateValidationCallback check = (_, presented, sent, verdict) =>
            {
                var leaf = new X509Certificate2(presented);
                return IsFor(host, leaf) && LeadsTo(root, leaf, sent);
            };
            var tls = new SslStream(stream, false, root == null ? null : check);
            await tls.AuthenticateAsClientAsync(host);
            return tls;
        }

        static bool IsFor(string host, X509Certificate2 leaf)
        {
            byte[] names = leaf.Extensions[AlternativeNames]?.RawData;
            if (names == null) return Covers(leaf.GetNameInfo(X509NameType.DnsName, false), host);
            IPAddress.TryParse(host, out IPAddress address);
            // In DER: a sequence, of which each is a tag, a length and a name.
            int at = 1;
            ReadLength(names, ref at);
            while (at < names.Length)
            {
                byte tag = names[at++];
                int length = ReadLength(names, ref at);
                byte[] name = new ArraySegment<byte>(names, at, length).ToArray();
                at += length;
                if (address == null
                    ? tag == DnsNameTag && Covers(Encoding.ASCII.GetString(name), host)
                    : tag == AddressTag && name.SequenceEqual(address.GetAddressBytes()))
                {
                    return true;
                }
            }
            return false;
        }

        static int ReadLength(byte[] der, ref int at)
        {
            int first = der[at++], length = 0;
            if (first < 0x80) return first;
            for (int i = 0x80; i < first; i++) length = checked(256 * length + der[at++]);
            return length;
        }

        static bool Covers(string name, string host)
        {
            bool isWild = name.StartsWith("*.", StringComparison.Ordinal) &&
                Uri.CheckHostName(host) == UriHostNameType.Dns && host.Contains(".");
            if (isWild) host = "*" + host.Substring(host.IndexOf('.'));
            return name.Equals(host, StringComparison.OrdinalIgnoreCase);
        }

        static bool LeadsTo(X509Certificate2 root, X509Certificate2 leaf, X509Chain sent)
        {
            if (leaf.RawData.SequenceEqual(root.RawData)) return DateTime.Now <= leaf.NotAfter;
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                // The root need not be the system's, but the chain must then end in ours.
                chain.ChainPolicy.VerificationFlags =
                    X509VerificationFlags.AllowUnknownCertificateAuthority;
                chain.ChainPolicy.ExtraStore.Add(root);
                foreach (X509ChainElement link in sent.ChainElements)
                {
                    chain.ChainPolicy.ExtraStore.Add(link.Certificate);
                }
                try
                {
                    if (!chain.Build(leaf)) return false;
                }
                catch (Exception fault) when (
                    fault is NotSupportedException || fault is CryptographicException)
                {
                    throw new AuthenticationException(
                        "RootCertificate: Mono checks only chains whose keys are all RSA; use " +
                        $"those, or give the server's own certificate ({fault.Message})");
                }
                X509ChainElement last = chain.ChainElements[chain.ChainElements.Count - 1];
                return last.Certificate.RawData.SequenceEqual(root.RawData);
            }
        }
    }
}
