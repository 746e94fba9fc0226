"""What others build: a game on the installed client, the client alone, and a clone."""

import json
import shutil

from outside import ROOT, deb, run

CMAKE = ["cmake", "-G", "Ninja", "-D", "CMAKE_CXX_COMPILER_LAUNCHER=ccache"]
EXAMPLE = "share/doc/libskulk-dev/examples"


def build_the_example(machine, prefix):
    machine.run(*CMAKE, "-S", f"{prefix}/{EXAMPLE}", "-B", "game", f"-DCMAKE_PREFIX_PATH={prefix}")
    machine.run("cmake", "--build", "game")


def play_the_example(machine, skulkd):
    with machine.serving(skulkd) as server:
        machine.run("game/game_loop", f"127.0.0.1:{server['port']}", "match.json")
    assert json.loads((machine.home / "match.json").read_text())["ticks"]


def test_a_game_builds_on_the_packages(debian):
    build_the_example(debian, "/usr")
    play_the_example(debian, "skulkd")


def test_a_game_builds_on_what_cmake_installs_even_once_that_is_moved(bare, tmp_path):
    run("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "second")
    build_the_example(bare, prefix)
    play_the_example(bare, prefix / "bin/skulkd")
    assert "analyze" in bare.run("man", "--manpath", prefix / "share/man", "skulk")
    assert (prefix / "share/bash-completion/completions/skulk").exists()
    assert (prefix / "share/doc/skulk/docs/installing.md").exists()
    bare.run("protoc", f"-I{prefix}/include", "--python_out=.", "skulk/v1/replay.proto")


def test_the_client_links_into_a_plug_in(debian):
    version = run("dpkg-deb", "--field", deb("skulk"), "Version").strip()
    (debian.home / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(PlugIn)
        find_package(Skulk {version} EXACT REQUIRED)
        add_library(plug_in SHARED /usr/{EXAMPLE}/game_loop.cc)
        target_link_libraries(plug_in PRIVATE Skulk::client -Wl,--no-undefined)
    """)
    debian.run(*CMAKE, "-B", "build")
    debian.run("cmake", "--build", "build")
    assert "libgrpc++" in debian.run("ldd", "build/libplug_in.so")


def test_the_client_builds_from_its_own_files_with_no_other_dependency(bare, tmp_path):
    for folder in ("clients/cpp", "proto"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    # With the usual flags, the compiler cache has every object.
    flags = shutil.copy(ROOT / "cmake/Toolchain.cmake", tmp_path)
    bare.environment["CCACHE_BASEDIR"] = str(tmp_path)
    bare.run(*CMAKE, "-S", "clients/cpp", "-B", "build", f"-DCMAKE_PROJECT_INCLUDE={flags}")
    assert "CGAL" not in (tmp_path / "build/CMakeCache.txt").read_text()
    bare.run("cmake", "--build", "build")
    bare.run("cmake", "--install", "build", "--prefix", "client")
    build_the_example(bare, tmp_path / "client")


def test_a_clone_runs_the_demo(bare, tmp_path):
    run("git", "clone", ROOT.as_uri(), tmp_path / "skulk")
    assert "optimal" in bare.run("skulk/dev", "demo").lower()
    assert (tmp_path / "skulk/build/demo.png").read_bytes().startswith(b"\x89PNG")
