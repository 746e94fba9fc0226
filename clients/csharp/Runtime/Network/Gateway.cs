// SPDX-License-Identifier: Apache-2.0

using System;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using System.Threading;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>Where the server is, and how to call it.</summary>
    internal sealed class Gateway
    {
        const double MostSilenceSeconds = 6 * 3600;

        public Gateway(string address, MatchOptions options, CancellationToken closing)
        {
            Authority = options.RootCertificate;
            Address = ParseAddress(address, Authority != null);
            Token = options.Token?.Trim() ?? "";
            if (Token.Any(c => c <= ' ' || c > '~'))
            {
                throw new ArgumentException("Token: it has a space, or what is not ASCII");
            }
            if (!(options.SilenceSeconds > 0 && options.SilenceSeconds <= MostSilenceSeconds))
            {
                throw new ArgumentException("SilenceSeconds: give over 0, and up to six hours");
            }
            Silence = TimeSpan.FromSeconds(options.SilenceSeconds);
            Closing = closing;
        }

        public Uri Address { get; }
        public string Token { get; }
        public X509Certificate2 Authority { get; }
        public TimeSpan Silence { get; }
        public CancellationToken Closing { get; }

        /// <summary>For a method such as "MatchService/StreamTicks".</summary>
        public async Task<Call> OpenAsync(string method)
        {
            var call = new Call(this);
            try
            {
                await call.ConnectAsync(method);
                return call;
            }
            catch
            {
                call.Dispose();
                throw;
            }
        }

        public async Task<T> CallAsync<T>(
            string method, Message request, Codec<T> reply, TimeSpan patience)
        {
            using (Call call = await OpenAsync(method))
            {
                call.Await(patience);
                Task<T> answer = call.ReceiveAsync(reply);
                await call.SendAsync(request);
                return await answer;
            }
        }

        static Uri ParseAddress(string address, bool needsTls)
        {
            string url = address?.Trim() ?? "";
            if (!url.Contains("://")) url = (needsTls ? "https://" : "http://") + url;
            bool isUrl = Uri.TryCreate(url, UriKind.Absolute, out Uri uri) &&
                (uri.Scheme == "http" || uri.Scheme == "https") &&
                uri.UserInfo + uri.Query + uri.Fragment == "";
            if (!isUrl)
            {
                throw new ArgumentException(
                    $"address: got \"{address}\"; give HOST:PORT or https://HOST:PORT");
            }
            if (needsTls && uri.Scheme != "https")
            {
                throw new ArgumentException("address: with a RootCertificate, it cannot be http");
            }
            return uri;
        }
    }
}
