// SPDX-License-Identifier: Apache-2.0

using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>
    /// Opens the runtime's WebSocket on a stream of our own. Mono's ClientWebSocket, which is
    /// Unity's, cannot be given an authority to trust, and hides why a server refuses it.
    /// </summary>
    internal static class Handshake
    {
        const int MostBytes = 16 << 10;

        /// <summary>The socket is closed when `ending` is cancelled, then or later.</summary>
        public static async Task<WebSocket> OpenAsync(
            Gateway gateway, string method, CancellationToken ending)
        {
            Uri address = gateway.Address;
            Stream stream = await DialAsync(address, ending);
            if (address.Scheme == "https")
            {
                stream = await Tls.SecureAsync(stream, address.IdnHost, gateway.Authority);
            }
            byte[] request = Encoding.ASCII.GetBytes(
                $"GET {address.AbsolutePath.TrimEnd('/')}/skulk.v1.{method} HTTP/1.1\r\n" +
                $"Host: {address.Authority}\r\n" +
                "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n" +
                $"Sec-WebSocket-Key: {Convert.ToBase64String(Guid.NewGuid().ToByteArray())}\r\n" +
                (gateway.Token == "" ? "" : $"Authorization: Bearer {gateway.Token}\r\n") + "\r\n");
            await stream.WriteAsync(request, 0, request.Length);
            string status = await ReadLineAsync(stream);
            int length = 0;
            for (string line; (line = await ReadLineAsync(stream)) != "";)
            {
                string[] header = line.ToLowerInvariant().Split(':');
                if (header[0] == "content-length") int.TryParse(header.Last(), out length);
            }
            if (!status.Contains(" 101")) throw await ReadRefusalAsync(stream, status, length);
            return WebSocket.CreateFromStream(stream, false, null, Timeout.InfiniteTimeSpan);
        }

        static async Task<Stream> DialAsync(Uri address, CancellationToken ending)
        {
            IPAddress[] hosts = await Dns.GetHostAddressesAsync(address.IdnHost);
            // Windows takes seconds to find that nothing listens on localhost's IPv6 address.
            hosts = hosts.OrderBy(host => host.AddressFamily).ToArray();
            for (int i = 0; ; i++)
            {
                var tcp = new TcpClient(hosts[i].AddressFamily) { NoDelay = true };
                ending.Register(tcp.Close);
                try
                {
                    await tcp.ConnectAsync(hosts[i], address.Port);
                    return tcp.GetStream();
                }
                catch (SocketException) when (i + 1 < hosts.Length)
                {
                    tcp.Close();
                }
            }
        }

        /// <summary>A byte at a time, for what follows the head is the WebSocket's.</summary>
        static async Task<string> ReadLineAsync(Stream stream)
        {
            var line = new StringBuilder();
            var next = new byte[1];
            while (line.Length < MostBytes && await stream.ReadAsync(next, 0, 1) == 1)
            {
                if (next[0] == '\n') return line.ToString().TrimEnd('\r');
                line.Append((char)next[0]);
            }
            throw new IOException(
                "it gave no HTTP reply; check that it is skulkd's --http port, and its TLS");
        }

        static async Task<Exception> ReadRefusalAsync(Stream stream, string status, int length)
        {
            var body = new byte[Math.Min(Math.Max(length, 0), MostBytes)];
            for (int read = 0, count = 1; read < body.Length && count > 0; read += count)
            {
                count = await stream.ReadAsync(body, read, body.Length - read);
            }
            try
            {
                return SkulkException.FromJson(JsonParser.Parse(Encoding.UTF8.GetString(body)));
            }
            catch (FormatException)
            {
                return new IOException("it replied " + status);
            }
        }
    }
}
