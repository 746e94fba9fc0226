# SPDX-License-Identifier: Apache-2.0
"""Adds skulk.v1, which is generated, to the package."""

import runpy
import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
# A source distribution has its own copy.
PROTOS = HERE / "proto" if (HERE / "proto").is_dir() else HERE.parents[1] / "proto"


class BuildWithApi(build_py):
    def run(self) -> None:
        super().run()
        destination = HERE / "src" if self.editable_mode else Path(self.build_lib)
        runpy.run_path(str(HERE / "generate_api.py"))["generate"](PROTOS, destination)


class SourcesWithProtos(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        shutil.copytree(PROTOS / "skulk/v1", Path(base_dir, "proto/skulk/v1"))


setup(cmdclass={"build_py": BuildWithApi, "sdist": SourcesWithProtos})
