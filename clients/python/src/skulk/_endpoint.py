# SPDX-License-Identifier: Apache-2.0
"""Where a server is, and how to be let in."""

import ipaddress
import os
import pathlib
import re
import ssl
from dataclasses import dataclass
from typing import Any

import grpc

from ._calls import Channel
from ._errors import invalid, translated

FileName = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Tls:
    """PEM files. With no `root_certificate`, the usual authorities are trusted."""

    root_certificate: FileName | None = None
    # The client's own, for a server that asks for one.
    certificate: FileName | None = None
    key: FileName | None = None


class Endpoint:
    """What is not given comes from the variables that the command reads."""

    def __init__(self, address: str | None, token: str | None, tls: Tls | None) -> None:
        address = address or os.environ.get("SKULK_SERVER") or "127.0.0.1:7455"
        if tls is None and address.startswith("https://"):
            tls = Tls(
                root_certificate=os.environ.get("SKULK_TLS_CA"),
                certificate=os.environ.get("SKULK_TLS_CERT"),
                key=os.environ.get("SKULK_TLS_KEY"),
            )
        self.address = re.sub("^https?://|/$", "", address)
        self._credentials = _credentials_of(tls) if tls else None
        self._token = (os.environ.get("SKULK_TOKEN", "") if token is None else token).strip()
        if not re.fullmatch("[!-~]*", self._token):
            raise invalid("token: it must be one token, and nothing else")

    def dial(self) -> Channel:
        """A connection of its own, which is made by the first call."""
        options = {
            "grpc.use_local_subchannel_pool": 1,
            # A proxy would reach its own loopback, not this machine's.
            "grpc.enable_http_proxy": int(not _is_loopback(self.address)),
            "grpc.initial_reconnect_backoff_ms": 100,
            "grpc.max_reconnect_backoff_ms": 1000,
            "grpc.max_receive_message_length": -1,
            # Finds a host that vanished. A server takes pings five minutes apart at the least.
            "grpc.keepalive_time_ms": 330_000,
            "grpc.http2.max_pings_without_data": 0,
        }
        if self._credentials:
            channel = grpc.secure_channel(self.address, self._credentials, list(options.items()))
        else:
            channel = grpc.insecure_channel(self.address, list(options.items()))
        return _Bearing(channel, self._token) if self._token else channel


def reach(channel: Channel, timeout: float, wait_for_ready: bool = False) -> None:
    """Makes a call that needs no token and costs the server nothing."""
    with translated():
        check = channel.unary_unary("/grpc.health.v1.Health/Check")
        check(b"", timeout, wait_for_ready=wait_for_ready)


def _credentials_of(tls: Tls) -> Any:
    if bool(tls.certificate) != bool(tls.key):
        raise invalid("tls: a certificate and its key go together")
    files = tls.root_certificate, tls.key, tls.certificate
    root, key, chain = (pathlib.Path(file).read_bytes() if file else None for file in files)
    # gRPC would only log these, and then fail to connect.
    checker = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if tls.root_certificate:
            fault = f"root_certificate: {tls.root_certificate} holds no PEM certificate"
            checker.load_verify_locations(tls.root_certificate)
        if tls.certificate:
            fault = f"key: {tls.key} is not the unencrypted PEM key of {tls.certificate}"
            checker.load_cert_chain(tls.certificate, tls.key, password="")
    except ssl.SSLError:
        raise invalid(f"tls.{fault}") from None
    return grpc.ssl_channel_credentials(root, key, chain)


def _is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].strip("[]")
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class _Bearing:
    """A channel whose calls bear a token. gRPC's call credentials work only with TLS."""

    def __init__(self, channel: Channel, token: str) -> None:
        self._channel = channel
        self._header = ("authorization", f"Bearer {token}")
        self.close = channel.close

    def __getattr__(self, kind: str) -> Any:
        factory = getattr(self._channel, kind)
        return lambda *method, **codecs: _BearingCall(factory(*method, **codecs), self._header)


class _BearingCall:
    def __init__(self, call: Any, header: tuple[str, str]) -> None:
        self._call = call
        self._header = header

    def __call__(
        self, request: Any, timeout: float | None = None, metadata: Any = None, **options: Any
    ) -> Any:
        return self._call(request, timeout, (*(metadata or ()), self._header), **options)

    def __getattr__(self, way: str) -> "_BearingCall":
        """Such as `future`."""
        return _BearingCall(getattr(self._call, way), self._header)
