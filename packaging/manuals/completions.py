"""Scripts that complete a program's commands and flags in bash, zsh and fish."""

import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from commands import Argument, Command


def filled_in(template: str, root: Command, **parts: Iterable[str]) -> str:
    text = Path(__file__).with_name(template).read_text().replace("@PROGRAM@", root.name)
    for name, lines in parts.items():
        text = text.replace(f"@{name.upper()}@", "\n".join(lines))
    return text


def names_of(flags: list[Argument]) -> list[str]:
    return [name for flag in flags for name in flag.names]


def bash_cases(root: Command) -> Iterator[str]:
    for command in root.walk():
        valued = [flag for flag in command.flags if flag.value]
        facts = {
            "children": [name for child in command.children for name in child.spellings],
            "flags": names_of(command.flags),
            "valued": names_of(valued),
            "files": names_of([flag for flag in valued if flag.takes_file]),
            "folders": names_of([flag for flag in valued if flag.takes_folder]),
            "choices": [
                f"{name}={each}" for flag in valued for name in flag.names for each in flag.choices
            ],
            "takes_files": ["yes"] if command.takes_files else [],
        }
        paths = (" ".join([*command.words[:-1], name]) for name in command.spellings)
        yield f"    {' | '.join(map(shlex.quote, paths))})"
        yield from (f"      {name}={shlex.quote(' '.join(words))}" for name, words in facts.items())
        yield "      ;;"


def bash(root: Command) -> str:
    return filled_in("completion.bash", root, cases=bash_cases(root))


def zsh_text(text: str) -> str:
    return re.sub(r"([\[\]:\\])", r"\\\1", text)


def zsh_specs(flag: Argument) -> Iterator[str]:
    action = f"({' '.join(flag.choices)})" if flag.choices else " "
    if flag.takes_file or flag.takes_folder:
        action = "_files" if flag.takes_file else "_files -/"
    value = f":{zsh_text(flag.value)}:{action}" if flag.value else ""
    for name in flag.names:
        joint = ("=" if name.startswith("--") else "+") if flag.value else ""
        yield f"{'*' if flag.repeats else ''}{name}{joint}[{zsh_text(flag.help)}]{value}"


def zsh_function(command: Command) -> Iterator[str]:
    specs = [spec for flag in command.flags for spec in zsh_specs(flag)]
    if command.children:
        specs += ["(-)1:command:->command", "(-)*::argument:->argument"]
    elif command.positionals:
        specs.append("*:file:_files" if command.takes_files else "*:argument:()")
    yield f"_{'_'.join(command.words)}() {{"
    yield "  local curcontext=$curcontext state state_descr line"
    yield "  typeset -A opt_args"
    yield " \\\n    ".join(["  _arguments -C", *map(shlex.quote, specs)]) + " && return"
    if command.children:
        offers = (f"{child.words[-1]}:{child.summary}" for child in command.children)
        yield f"  local -a offers=({shlex.join(offers)})"
        yield "  case $state:$line[1] in"
        yield "    command:*) _describe command offers ;;"
        for child in command.children:
            yield f"    argument:({'|'.join(child.spellings)})) _{'_'.join(child.words)} ;;"
        yield "  esac"
    yield "}\n"


def zsh(root: Command) -> str:
    functions = (line for command in root.walk() for line in zsh_function(command))
    return "\n".join([f"#compdef {root.name}\n", *functions, f'_{root.name} "$@"\n'])


def fish_text(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"


def fish_rules(command: Command) -> Iterator[str]:
    if command.takes_files:
        yield "-F"
    for child in command.children:
        yield f"-a {child.words[-1]} -d {fish_text(child.summary)}"
    for flag in command.flags:
        words = [f"-l {n[2:]}" if n.startswith("--") else f"-s {n[1:]}" for n in flag.names]
        if flag.value:
            words.append("-r -F" if flag.takes_file else "-x")
        if flag.takes_folder or flag.choices:
            words.append(
                f"-a {fish_text(' '.join(flag.choices) or '(__fish_complete_directories)')}"
            )
        yield " ".join([*words, f"-d {fish_text(flag.help)}"])


def fish(root: Command) -> str:
    steps = (
        f"            case {fish_text(' '.join([*command.words[:-1], name]))}\n"
        f"                set found {fish_text(command.name)}"
        for command in list(root.walk())[1:]
        for name in command.spellings
    )
    rules = (
        f"complete -c {root.name} -n '__{root.name}_is {command.name}' {rule}"
        for command in root.walk()
        for rule in fish_rules(command)
    )
    valued = " ".join(names_of([flag for flag in root.flags if flag.value]))
    return filled_in("completion.fish", root, valued=[valued], steps=steps, rules=rules)
