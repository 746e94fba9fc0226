"""A program's commands and flags, read from what CLI11 prints for --help."""

import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

HELP_COLUMN = 30
SIGNATURE = re.compile(
    r"(?P<names>\S+)(?: (?!REQUIRED|Needs:|Excludes:)(?P<value>.+?))??(?P<repeats> \.\.\.)?"
    r"(?P<required> REQUIRED)?(?: Needs: (?P<needs>.+?))?(?: Excludes: (?P<excludes>.+))?"
)
# What is printed for these follows the machine that builds the package.
UNSTEADY_DEFAULTS = {"--max-ticks"}
NEVER_FILES = {"ADDRESS", "JOB", "NAME", "URL"}


@dataclass
class Argument:
    """A flag, or a positional argument."""

    names: list[str]
    help: str
    # What stands for its value, or nothing for a flag without one.
    value: str
    choices: list[str]
    default: str
    repeats: bool
    required: bool
    needs: list[str]
    excludes: list[str]

    @property
    def takes_file(self) -> bool:
        return "FILE" in self.value

    @property
    def takes_folder(self) -> bool:
        return self.value == "FOLDER"


@dataclass
class Command:
    words: list[str]
    aliases: list[str]
    summary: str
    footer: str = ""
    positionals: list[Argument] = field(default_factory=list)
    groups: dict[str, list[Argument]] = field(default_factory=dict)
    # Flags that it takes, though its help does not repeat them.
    inherited: list[Argument] = field(default_factory=list)
    children: list["Command"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " ".join(self.words)

    @property
    def spellings(self) -> list[str]:
        return [self.words[-1], *self.aliases]

    @property
    def flags(self) -> list[Argument]:
        return [flag for group in self.groups.values() for flag in group] + self.inherited

    @property
    def takes_files(self) -> bool:
        return any(each.names[0] not in NEVER_FILES for each in self.positionals)

    def walk(self) -> Iterator["Command"]:
        yield self
        for child in self.children:
            yield from child.walk()


def read_rows(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each row's help stands beside its signature or, if that is long, beneath it."""
    indent = " " * HELP_COLUMN
    for row in re.split(rf"\n(?!{indent})", "\n".join(lines)):
        first, *rest = row.split("\n")
        if not rest:
            first, rest = first[:HELP_COLUMN], [first[HELP_COLUMN:]]
        yield first.strip(), " ".join(line.strip() for line in rest)


def read_argument(signature: str, text: str) -> Argument:
    parts = SIGNATURE.fullmatch(signature)
    if not parts:
        raise ValueError(f"cannot read the flag {signature!r}")
    names, value, default = parts["names"].split(","), parts["value"] or "", ""
    choices: list[str] = []
    # Unlike KEY=VALUE.
    if given := re.fullmatch(r"(.+?)=(-?\d.*|off)", value):
        value, default = given.groups()
    if given := re.fullmatch(r"(\w+):\{(.*)\}", value):
        value, choices = given[1], given[2].split(",")
    return Argument(
        names=names,
        help=text,
        value=value,
        choices=choices,
        default="" if UNSTEADY_DEFAULTS.intersection(names) else default,
        repeats=bool(parts["repeats"]),
        required=bool(parts["required"]),
        needs=sorted((parts["needs"] or "").split()),
        excludes=sorted((parts["excludes"] or "").split()),
    )


def read_command(program: Path, words: list[str], aliases: list[str]) -> Command:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("SKULK")}
    text = subprocess.check_output([program, *words[1:], "--help"], env=environment, text=True)
    opening, *blocks = re.split(r"\n\n+", text.strip())
    command = Command(words, aliases, summary=opening.split("\n")[0].rstrip("."))
    for block in blocks:
        title, *lines = block.split("\n")
        if not title.endswith(":") or ". " in title:
            command.footer += block + "\n"
        elif title == "Subcommands:":
            for names, _ in read_rows(lines):
                name, *others = names.split(", ")
                command.children.append(read_command(program, [*words, name], others))
        elif title == "Positionals:":
            command.positionals = [read_argument(*row) for row in read_rows(lines)]
        else:
            command.groups[title[:-1]] = [read_argument(*row) for row in read_rows(lines)]
    return command


def share_flags(root: Command) -> None:
    """skulk takes some flags in more places than its help shows them."""
    commands = {command.name: command for command in root.walk()}
    leaves = [command for command in commands.values() if not command.children]
    everywhere = (flag for flag in leaves[0].flags if all(flag in each.flags for each in leaves))
    root.groups["Options"] += [flag for flag in everywhere if flag not in root.flags]
    inspect = commands["skulk level inspect"]
    importing = [flag for flag in inspect.flags if flag not in inspect.groups["Options"]]
    for command in list(commands.values())[1:]:
        reads_level = any("flags of level inspect" in each.help for each in command.positionals)
        own = {"--version", *(flag.names[-1] for flag in command.flags)}
        offered = root.flags + (importing if reads_level else [])
        command.inherited = [flag for flag in offered if flag.names[-1] not in own]


def read_program(program: Path) -> Command:
    root = read_command(program, [program.name], [])
    # CLI11 repeats the program's footer under each command.
    for command in list(root.walk())[1:]:
        if command.footer == root.footer:
            command.footer = ""
    if program.name == "skulk":
        share_flags(root)
    return root
