"""The Debian packages: their form, their service, and the main job."""

import os
import re
import shlex
import tomllib
import urllib.request

from outside import PACKAGES, ROOT, deb, run

UNIT = "lib/systemd/system/skulkd.service"


def test_the_checkout_is_out_of_reach(debian):
    assert debian.run("ls", "-A", ROOT) == ""


def test_lintian_finds_no_error():
    run("lintian", "--fail-on", "error", *map(deb, PACKAGES))


def test_it_depends_on_every_library_that_the_programs_link(unpacked):
    depends = re.findall(r"(?:^|, )([^\s,]+)", run("dpkg-deb", "--field", deb("skulk"), "Depends"))
    headers = run("objdump", "-p", *(unpacked / "usr/bin").iterdir())
    libraries = set(re.findall(r"NEEDED\s+(\S+)", headers))
    assert any("grpc" in name for name in libraries)
    for name in libraries:
        owners = re.findall(r"^[^:]+", run("dpkg-query", "--search", f"*/{name}"), re.MULTILINE)
        provided = run("dpkg-query", "--show", "--showformat=${Provides} ", *owners)
        assert {*owners, *re.split(r"[, ]+", provided)} & set(depends), name


def test_the_unit_s_own_command_runs_the_main_job(debian, unpacked):
    (line,) = re.findall(r"^ExecStart=(.*)", (unpacked / UNIT).read_text(), re.MULTILINE)
    with debian.serving(*shlex.split(line)) as server:
        debian.run(
            *("skulk", "analyze", "/usr/share/doc/skulk/examples/warehouse.json"),
            *("--server", f"127.0.0.1:{server['port']}", "--route", "watchman"),
            *("--image", "hiding.png", "--report", "hiding.html"),
        )
        assert "succeeded" in debian.run(
            "skulk", "job", "list", "--server", f"127.0.0.1:{server['port']}"
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://127.0.0.1:{server['http_port']}/"
        with opener.open(url) as page, opener.open(url + "playground.js") as script:
            assert b"playground.js" in page.read()
            assert b"StreamTicks" in script.read()
    assert (debian.home / "hiding.png").read_bytes().startswith(b"\x89PNG")
    assert "<title>Warehouse</title>" in (debian.home / "hiding.html").read_text()


def test_the_service_keeps_to_loopback_and_its_own_folder(debian, unpacked):
    settings = tomllib.loads((unpacked / "etc/skulk/skulkd.toml").read_text())
    assert all(settings[name].startswith("127.0.0.1:") for name in ("listen", "http", "metrics"))
    (folder,) = re.findall(r"^StateDirectory=(.*)", (unpacked / UNIT).read_text(), re.MULTILINE)
    assert settings["store"].startswith(f"/var/lib/{folder}/")
    debian.run("skulkd", "--config", "/etc/skulk/skulkd.toml", "--check")


def test_systemd_finds_the_unit_sound_and_hardened(debian, unpacked):
    assert debian.run("systemd-analyze", "verify", unpacked / UNIT) == ""
    # In tenths, on its scale of exposure from 0 to 10.
    debian.run("systemd-analyze", "security", "--offline=true", "--threshold=20", unpacked / UNIT)


def test_dpkg_keeps_edited_settings_until_a_purge(tmp_path):
    (tmp_path / "var/lib/dpkg").mkdir(parents=True)
    forced = "--force-depends,not-root,script-chrootless,bad-path"
    dpkg = ["dpkg", f"--root={tmp_path}", f"--log={os.devnull}", forced]
    settings = tmp_path / "etc/skulk/skulkd.toml"
    run(*dpkg, "--install", deb("skulk"))
    settings.write_text("workers = 3\n")
    run(*dpkg, "--install", deb("skulk"))
    assert not (tmp_path / "etc/systemd").exists()
    run(*dpkg, "--remove", "skulk")
    assert not (tmp_path / "usr/bin/skulkd").exists()
    assert settings.read_text() == "workers = 3\n"
    run(*dpkg, "--purge", "skulk")
    assert not settings.exists()
