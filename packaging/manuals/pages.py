"""Manual pages: one for a program, and one for each of its commands."""

import re
from collections.abc import Iterator
from pathlib import Path

from commands import Argument, Command

ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "`": r"\(ga"})


def plain(text: str) -> str:
    return re.sub(r"^\.", r"\\&.", text.translate(ESCAPES), flags=re.MULTILINE)


def bold(text: str) -> str:
    return rf"\fB{plain(text)}\fR"


def italic(text: str) -> str:
    return rf"\fI{plain(text)}\fR"


def page_name(command: Command) -> str:
    return "-".join(command.words)


def describe(argument: Argument) -> str:
    sentences = [plain(argument.help.rstrip("."))]
    for opening, words in (
        ("One of", argument.choices),
        ("Unless given,", [argument.default] if argument.default else []),
        ("It needs", argument.needs),
        ("Not with", argument.excludes),
    ):
        if words:
            sentences.append(f"{opening} {', '.join(map(bold, words))}")
    return ". ".join(filter(None, sentences)) + "."


def signature(flag: Argument) -> str:
    names = ", ".join(map(bold, flag.names))
    return f"{names} {italic(flag.value)}" if flag.value else names


def synopsis(command: Command) -> Iterator[str]:
    positionals = [(italic(each.names[0]), each.required) for each in command.positionals]
    yield bold(command.name)
    yield from (name if required else f"[{name}]" for name, required in positionals)
    for flag in command.flags:
        if flag.required:
            yield f"{bold(flag.names[-1])} {italic(flag.value)}"
    yield f"[{italic('OPTIONS')}]"
    if command.children:
        yield f"[{italic('COMMAND')}]"


def lines(command: Command, version: str, date: str) -> Iterator[str]:
    name, program = page_name(command), command.words[0]
    yield f'.TH {plain(name.upper())} 1 {date} "Skulk {version}" "Skulk Manual"'
    # No flag may be broken across lines.
    yield from (".nh", ".ad l")
    yield from (".SH NAME", rf"{plain(name)} \- {plain(command.summary)}")
    yield from (".SH SYNOPSIS", *synopsis(command))
    yield from (".SH DESCRIPTION", plain(command.summary) + ".")
    if command.aliases:
        yield f"It is also called {', '.join(map(bold, command.aliases))}."
    if command.footer:
        yield from (".PP", plain(command.footer.strip()))
    for each in command.positionals:
        yield from (".TP", italic(each.names[0]), describe(each))
    if command.children:
        yield ".SH COMMANDS"
    for child in list(command.walk())[1:]:
        see = f"See {bold(page_name(child))}(1)."
        yield from (".TP", bold(child.name), f"{plain(child.summary)}. {see}")
    yield ".SH OPTIONS"
    if any(flag.help.endswith("]") for flag in command.flags):
        yield "Square brackets hold what is used if a flag is not given."
    for title, flags in command.groups.items():
        if title != "Options":
            yield f".SS {plain(title)}"
        for flag in flags:
            yield from (".TP", signature(flag), describe(flag))
    if command.inherited:
        yield from (".PP", f"The options of {bold(program)}(1) hold here too.")
    if name == program:
        yield Path(__file__).with_name(f"{program}.roff").read_text().strip()
    else:
        yield from (".SH SEE ALSO", f"{bold(program)}(1)")


def pages(root: Command, version: str, date: str) -> dict[str, str]:
    return {
        f"{page_name(command)}.1": "\n".join(lines(command, version, date)) + "\n"
        for command in root.walk()
    }
