"""Bearer tokens and TLS."""

import shutil
import signal
import subprocess

import pytest
from certificates import certify, presenting
from harness import skulkd, wait_for

from .drivers import THROUGH_THE_GATEWAY, only
from .ticks import NOISE, SHUT, assert_same, tick, unbroken


def test_the_bearer_token_is_sent_and_a_wrong_one_reported(serve, open_match, tmp_path):
    tokens = tmp_path / "tokens.json"
    token = skulkd("add-token", "game", "--tokens", tokens, "--scopes", "query").stdout.strip()
    daemon = serve("--tokens", tokens)
    match = open_match(daemon, token=token)
    match.play(tick(1))
    assert match.recording(tmp_path).ticks
    assert token not in (tmp_path / "the match.json").read_text()
    match.close()

    def count_refusals():
        return daemon.metrics()['skulk_refusals_total{reason="unauthenticated"}']

    more = shutil.copy(tokens, tmp_path / "more.json")
    later = skulkd("add-token", "later", "--tokens", more, "--scopes", "query").stdout.strip()
    stranger = open_match(daemon, token=later)
    stranger.error("UNAUTHENTICATED")
    before = count_refusals()
    stranger.send(tick(1, [SHUT], [NOISE]))
    wait_for(lambda: count_refusals() > before)
    stranger.assert_gives_up(count_refusals)
    more.replace(tokens)
    daemon.restart(signal.SIGTERM)
    daemon.connect(later)
    assert_same(stranger.play(tick(2)), unbroken(daemon, [tick(2, [SHUT], [NOISE])]))


def test_tls_trusts_only_the_given_authority(driver, serve, open_match, tmp_path):
    ours, other = certify(tmp_path, "ours"), certify(tmp_path, "other")
    # Engines that ignore alternative names match the common name.
    daemon = serve(*presenting(certify(tmp_path, "127.0.0.1", ours)))
    # Its driver gives Mono the authority as one of the system's, which is for good.
    alone = driver == "csharp"
    open_match(daemon, alone, rootCertificate=str(ours[0])).play(tick(1))
    wary = open_match(daemon, alone, rootCertificate=str(other[0]))
    wary.send(tick(1))
    wary.error("UNAVAILABLE")
    latest = wary.latest()
    assert (latest.answer, latest.connected) == (None, False)


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    """Their keys are RSA's, but for the last. Those are slow to make, so some are shared."""
    folder, made = tmp_path_factory.mktemp("certificates"), {}
    long_name = f"{'a' * 60}.{'b' * 60}.test"
    for name, key_name, subject, signer, alternatives in [
        ("ours", "a", "authority", None, None),
        ("namesake", "b", "authority", None, None),
        ("plain", "c", "localhost", "ours", None),
        ("listed", "c", "server", "ours", f"DNS:{long_name},IP:127.0.0.1,DNS:localhost"),
        ("unlisted", "c", "localhost", "ours", "DNS:*.localhost,DNS:localhost.test,IP:127.0.0.2"),
        ("misnamed", "c", "elsewhere", "ours", None),
        ("forged", "b", "localhost", "misnamed", None),
    ]:
        cert, key = made[name] = folder / f"{name}.pem", folder / f"{key_name}.key"
        command = ["openssl", "req", "-x509", "-nodes", "-days", "2", "-subj", f"/CN={subject}"]
        command += ["-key", key] if key.exists() else ["-newkey", "rsa:2048", "-keyout", key]
        command += ["-out", cert]
        if signer:
            command += ["-CA", made[signer][0], "-CAkey", made[signer][1]]
            command += ["-addext", "basicConstraints=CA:FALSE"]
        if alternatives:
            command += ["-addext", f"subjectAltName={alternatives}"]
        subprocess.run(command, check=True, capture_output=True)
    made["forged"][0].write_text(made["forged"][0].read_text() + made["misnamed"][0].read_text())
    return {**made, "self-signed": certify(folder, "localhost")}


@only(*THROUGH_THE_GATEWAY)
@pytest.mark.parametrize(
    ("presented", "trusted", "is_accepted"),
    [
        ("plain", "ours", True),
        ("listed", "ours", True),
        ("self-signed", "self-signed", True),
        ("plain", "namesake", False),
        ("plain", None, False),
        ("unlisted", "ours", False),
        ("misnamed", "ours", False),
        ("forged", "ours", False),
        ("self-signed", "ours", False),
    ],
)
def test_tls_checks_the_signer_and_the_name(
    serve, open_match, issued, presented, trusted, is_accepted
):
    daemon = serve(*presenting(issued[presented]))
    root = {"rootCertificate": str(issued[trusted][0])} if trusted else {}
    address = f"https://localhost:{daemon.http_port}"
    match = open_match(daemon, address=address, asGiven=True, **root)
    latest = match.wait(lambda latest: latest.connected or latest.error)
    assert latest.connected == is_accepted, latest.error
    assert is_accepted or latest.error["message"].startswith("cannot reach")


@only("csharp")
@pytest.mark.parametrize("presented", ["listed", "unlisted"])
def test_csharp_checks_an_address_too(serve, open_match, issued, presented):
    daemon = serve(*presenting(issued[presented]))
    root = str(issued["ours"][0])
    match = open_match(daemon, rootCertificate=root, asGiven=True)
    latest = match.wait(lambda latest: latest.connected or latest.error)
    assert latest.connected == (presented == "listed")


@only("csharp")
def test_csharp_checks_the_name_under_an_authority_of_the_system(serve, open_match, issued):
    daemon = serve(*presenting(issued["misnamed"]))
    match = open_match(daemon, in_own_process=True, rootCertificate=str(issued["ours"][0]))
    match.error("UNAVAILABLE", "CERTIFICATE_VERIFY_FAILED")
