"""Enough of the shell's grammar to tell which script a hook runs."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from skill_lsp.model import paths

_TOKEN = re.compile(
    r"""
      (?P<comment> \# [^\n]* )
    | (?P<end> && | \|\| | [;|\n()] | &(?!>) )
    | (?P<redirect> [\d&]? [<>]+ &? )
    | (?P<word> (?: '[^']*+' | "(?: \\. | [^"\\] )*+" | \$\([^()]*+\) | \$\{[^{}]*+\} | \\. | [^\s;|&()<>'"\\] )++ )
    | (?P<unpaired> ['"] )
    """,
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\( )""", re.DOTALL)
_LAUNCHERS = frozenset(
    {
        "sh",
        "bash",
        "zsh",
        "python",
        "python3",
        "node",
        "bun",
        "deno",
        "tsx",
        "ruby",
        "perl",
        "php",
        "uv",
        "source",
    }
)
_RUN_TASKS_TOO = ("bun", "deno", "uv")
_SOURCE_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".sh")
_HERE_DOCUMENT = re.compile(
    r"""(?<!<)<<-?[ \t]*['"\\]?([A-Za-z_][\w-]*+)['"]?(?P<rest>[^\n]*+)\n.*?(?:^\t*\1$|\Z)""",
    re.MULTILINE | re.DOTALL,
)
_TAKES_A_COMMAND = r"-[eil]*c|/[cC]|--?[cC]ommand|--(?:call|cmd|run|exec)"
_CONDITIONS = frozenset({"if", "[", "[[", "test", "cd", "pushd", "case", "for", "while", "command"})


class Command(NamedTuple):
    words: tuple[str, ...]
    """Without their quotes. Assignments and redirections are left out."""
    end: str = ""
    """The operator after it."""


class Launch(NamedTuple):
    written: str
    is_direct: bool
    """Started by its path, rather than handed to an interpreter."""
    is_conditional: bool
    """After a test or a `cd`, or with a fallback: it may be absent on purpose, or lie elsewhere."""
    has_own_status: bool
    """Whether its exit code is the hook's."""


@lru_cache(maxsize=256)
def commands_in(line: str) -> list[Command]:
    """Nothing, for a line whose quotes are not paired."""
    commands, words = [], list[str]()
    is_redirected = False
    for token in _TOKEN.finditer(_HERE_DOCUMENT.sub(r"\g<rest>", line)):
        if token.lastgroup == "unpaired":
            return []
        if token.lastgroup == "end" and words:
            commands.append(Command(tuple(words), token[0]))
            words = []
        elif token.lastgroup == "word" and not is_redirected and (words or not re.match(r"\w+=", token[0])):
            words.append(_QUOTED.sub(lambda quoted: quoted[quoted.lastindex or 0], token[0]))
        is_redirected = token.lastgroup == "redirect"
    return [*commands, Command(tuple(words))] if words else commands


def is_for_a_shell(argument: str, previous: str) -> bool:
    """Whether an argument of a program is a command line of its own, as after `-c`."""
    option, equals, _ = argument.partition("=")
    return any(re.fullmatch(_TAKES_A_COMMAND, word) for word in (previous, option if equals else ""))


def starts_with_launcher(line: str) -> bool:
    return paths.name(line.partition(" ")[0]) in _LAUNCHERS


def _is_script(launcher: str, word: str) -> bool:
    """A task or a program may have a dot in its name too, as `lint.fix` and `python3.12` do."""
    has_suffix = word.endswith(_SOURCE_SUFFIXES) if launcher in _RUN_TASKS_TOO else bool(paths.suffix(word))
    return has_suffix and not word.startswith("-")


def launches_in(commands: list[Command]) -> list[Launch]:
    launches = []
    is_conditional = any(command.end == "||" for command in commands)
    for command in commands:
        program, *arguments = (
            command.words[1:] if command.words[0] == "exec" and command.words[1:] else command.words
        )
        is_conditional |= program in _CONDITIONS
        is_last = command is commands[-1]
        if paths.name(program) in _LAUNCHERS:
            # After an option, a word may be that option's value.
            script = next((word for word in arguments if word not in ("run", "-u", "--script")), "-")
            if _is_script(paths.name(program), script):
                # Bun looks for a bare name among the tasks of package.json first.
                may_be_task = (program, arguments[0]) == ("bun", "run") and "/" not in script
                launches.append(Launch(script, False, is_conditional or may_be_task, is_last))
        elif "/" in program:
            launches.append(Launch(program, True, is_conditional, is_last))
    return launches
