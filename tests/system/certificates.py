"""Certificates that are good for two days, each as a pair of its file and its key's."""

import subprocess


def certify(folder, name, authority=None, for_loopback=False):
    """Without an authority it signs itself, and can be one. What one signs is for loopback."""
    cert, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-noenc", "-days", "2", "-subj", f"/CN={name}", "-out", cert, "-keyout", key]
    if authority:
        command += ["-CA", authority[0], "-CAkey", authority[1]]
        command += ["-addext", "basicConstraints=CA:FALSE"]
    if authority or for_loopback:
        command += ["-addext", "subjectAltName=IP:127.0.0.1,DNS:127.0.0.1"]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


def presenting(pair):
    return ["--tls-cert", pair[0], "--tls-key", pair[1]]
