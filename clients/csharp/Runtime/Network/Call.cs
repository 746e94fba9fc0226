// SPDX-License-Identifier: Apache-2.0

using System;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Skulk
{
    /// <summary>
    /// One RPC, on a WebSocket of its own. It throws only SkulkException, or
    /// OperationCanceledException once the match is closed.
    /// </summary>
    internal sealed class Call : IDisposable
    {
        // `ending` closes the TCP socket instead, which stops every step on every runtime.
        static readonly CancellationToken Never = CancellationToken.None;

        readonly Gateway gateway;
        readonly CancellationTokenSource ending;
        readonly MemoryStream message = new MemoryStream();
        readonly byte[] piece = new byte[16 << 10];
        WebSocket socket;
        TimeSpan patience;

        public Call(Gateway gateway)
        {
            this.gateway = gateway;
            ending = CancellationTokenSource.CreateLinkedTokenSource(gateway.Closing);
        }

        /// <summary>Whether the time given to Await has run out.</summary>
        public bool FellSilent => ending.IsCancellationRequested;

        /// <summary>Breaks the connection unless this is called again within the time.</summary>
        public void Await(TimeSpan time)
        {
            if (time != Timeout.InfiniteTimeSpan) patience = time;
            ending.CancelAfter(time);
        }

        public async Task ConnectAsync(string method)
        {
            Await(gateway.Silence);
            try
            {
                socket = await Handshake.OpenAsync(gateway, method, ending.Token);
            }
            catch (Exception fault) when (!(fault is SkulkException))
            {
                string cause = $"cannot reach {gateway.Address.Authority}: {Explain(fault)}";
                throw new SkulkException("UNAVAILABLE", cause);
            }
            Await(Timeout.InfiniteTimeSpan);
        }

        /// <summary>It never throws.</summary>
        public async Task SendAsync(Message request)
        {
            var bytes = new ArraySegment<byte>(Encoding.UTF8.GetBytes(request.ToJson()));
            try
            {
                await socket.SendAsync(bytes, WebSocketMessageType.Text, true, Never);
            }
            catch (Exception)
            {
                // Receiving fails too, and the server may have sent its reason.
            }
        }

        public async Task<T> ReceiveAsync<T>(Codec<T> codec)
        {
            try
            {
                object json = JsonParser.Parse(await ReceiveTextAsync());
                object error = JsonParser.Member(json, "error");
                if (error != null) throw SkulkException.FromJson(error);
                // Not strictly, for a newer server may say more than this package knows of.
                return codec.Read(json, false);
            }
            catch (Exception fault) when (!(fault is SkulkException))
            {
                string prefix = FellSilent ? "" : "the connection was lost: ";
                throw SkulkException.Break(prefix + Explain(fault));
            }
        }

        public void Dispose()
        {
            ending.Cancel();
            ending.Dispose();
            socket?.Dispose();
        }

        async Task<string> ReceiveTextAsync()
        {
            message.SetLength(0);
            WebSocketReceiveResult part;
            do
            {
                part = await socket.ReceiveAsync(new ArraySegment<byte>(piece), Never);
                if (part.CloseStatus != null) throw new IOException("the server closed it");
                message.Write(piece, 0, part.Count);
            } while (!part.EndOfMessage);
            return Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length);
        }

        string Explain(Exception fault)
        {
            gateway.Closing.ThrowIfCancellationRequested();
            if (!FellSilent) return fault.GetBaseException().Message;
            double seconds = patience.TotalSeconds;
            return FormattableString.Invariant($"the server was silent for {seconds} s");
        }
    }
}
