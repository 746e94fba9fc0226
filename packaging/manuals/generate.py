"""Writes programs' manual pages and completions, from their own help."""

import argparse
import shutil
from pathlib import Path

import completions
from commands import read_program
from pages import pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--version", required=True)
    parser.add_argument("--date", required=True)
    parser.add_argument("--output", required=True, type=Path, help="laid out as /usr/share is")
    parser.add_argument("programs", nargs="+", type=Path)
    given = parser.parse_args()

    files = {}
    for root in map(read_program, given.programs):
        for name, text in pages(root, given.version, given.date).items():
            files[f"man/man1/{name}"] = text
        files[f"bash-completion/completions/{root.name}"] = completions.bash(root)
        files[f"zsh/site-functions/_{root.name}"] = completions.zsh(root)
        files[f"fish/vendor_completions.d/{root.name}.fish"] = completions.fish(root)
    # No page of a command that has gone may stay.
    for folder in {name.split("/")[0] for name in files}:
        shutil.rmtree(given.output / folder, ignore_errors=True)
    for name, text in files.items():
        path = given.output / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
