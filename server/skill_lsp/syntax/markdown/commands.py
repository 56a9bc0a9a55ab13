"""Shell commands in fences and code spans, as words. Nothing is expanded, and nothing is ever run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax.markdown.blocks import Fence
from skill_lsp.syntax.markdown.scannable import Scannable

SHELL_LANGUAGES = frozenset({
    "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "shell-session", "shellscript",
    "powershell", "pwsh", "ps1", "cmd", "bat",
})  # fmt: skip
PLAIN_LANGUAGES = frozenset({"", "text", "txt", "plain", "plaintext"})

_LONGEST_COMMAND = 2_000
_MOST_CHANGES_OF_FOLDER = 8
_TOKEN = re.compile(
    r"""(?P<comment> \#[^\n]* | //[ ][^\n]* )
      | (?P<separator> && | \|\| | [;|&()] )
      | (?P<redirection> \d?>>?&? )
      | (?P<word> (?: "[^"\n]*" | '[^'\n]*' | <[^<>\n]*> | \$\([^()\n]*\)
                    | (?<=/)\([\w-]+\)                      # a route group, as in app/(shop)/page.tsx
                    | \\[^\n] | [^\s;|&()>\\] )++ )""",
    re.VERBOSE,
)
_LOGICAL_LINE = re.compile(r"(?:[^\n\\]|\\.?)+", re.DOTALL)
_HERE_DOCUMENT = re.compile(r"<<-?\s*['\"]?(\w+)")
_BEFORE_THE_PROGRAM = re.compile(r"[$%❯*-]|\d+\.|sudo|time|env|exec|corepack|then|do|[A-Za-z_]\w*=.*")


class Word(NamedTuple):
    text: str
    span: Span
    """Without the quotes, if they enclose all of it."""
    is_redirected_to: bool = False


class Command(NamedTuple):
    words: tuple[Word, ...]
    """The program first."""
    within: tuple[str, ...]
    """Where earlier `cd`s may have led, likeliest first. A fence is as often a menu as a script."""
    is_chained: bool
    """A `cd` stands on its own line of text, so there is no doubt that it applies."""
    is_shell: bool
    """Its fence says so. Other code may be prose or output."""
    block: Span
    """The fence's body, or the code span's content."""

    @property
    def program(self) -> str:
        return self.words[0].text


def find_commands(document: Scannable) -> list[Command]:
    text = document.text
    found: list[Command] = []
    for fence in document.fences:
        if fence.language in SHELL_LANGUAGES or fence.language in PLAIN_LANGUAGES:
            found += _in_lines(text, fence.body, _lines_of(text, fence), fence.language in SHELL_LANGUAGES)
    for _, content in document.code_spans:
        if text.find(" ", *content) >= 0:
            found += _in_lines(text, content, iter([content]), is_shell=False)
    return sorted(found, key=lambda command: command.words[0].span)


def _lines_of(text: str, fence: Fence) -> Iterator[Span]:
    """Continued lines are one. Here-documents are left out, and so is the output in a transcript."""
    lines = [Span(*match.span()) for match in _LOGICAL_LINE.finditer(text, *fence.body)]
    prompted = [line for line in lines if line.of(text).lstrip().startswith("$ ")]
    terminator = ""
    for line in prompted or lines:
        if terminator:
            terminator = "" if line.of(text).strip() == terminator else terminator
            continue
        if here := _HERE_DOCUMENT.search(text, *line):
            terminator = here[1]
        yield line


def _in_lines(text: str, block: Span, lines: Iterator[Span], is_shell: bool) -> Iterator[Command]:
    changes: list[str] = []
    for line in lines:
        is_chained = False
        for words in _split(text, line) if line.end - line.start <= _LONGEST_COMMAND else ():
            yield Command(words, _reached(changes), is_chained, is_shell, block)
            if words[0].text in ("cd", "pushd"):
                changes.append(words[1].text if len(words) > 1 else "~")
                is_chained = True


def _reached(changes: list[str]) -> tuple[str, ...]:
    """Any of the changes may have been meant to start afresh from the top."""
    recent = changes[-_MOST_CHANGES_OF_FOLDER:]
    return tuple("/".join(change.rstrip("/") for change in recent[first:]) for first in range(len(recent)))


def _split(text: str, line: Span) -> Iterator[tuple[Word, ...]]:
    words: list[Word] = []
    is_redirected = False
    for token in _TOKEN.finditer(text, *line):
        if token.lastgroup == "word":
            if words or not _BEFORE_THE_PROGRAM.fullmatch(token[0]):
                words.append(_word(token, is_redirected))
        elif token.lastgroup != "redirection" and words:
            yield tuple(words)
            words = []
        is_redirected = token.lastgroup == "redirection"
    if words:
        yield tuple(words)


def _word(token: re.Match[str], is_redirected_to: bool) -> Word:
    written, (start, end) = token[0], token.span()
    if written[0] in "'\"" and written.find(written[0], 1) == len(written) - 1:
        return Word(written[1:-1], Span(start + 1, end - 1), is_redirected_to)
    return Word(written, Span(start, end), is_redirected_to)
