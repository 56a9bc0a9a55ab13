"""What the text of a script or a command evidently does. It is never run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.text import Span

_EXIT = r"(?:\bexit[ (]|\bSystemExit\(|\bexitCode = ){code}\b"
_PRINTS = r"\b(?:echo|printf|print|console\.(?:error|log)|stderr\.write)\b"
_SAYS_BLOCKED = (
    r"(?i)(?<!non-)(?<!not )\b(?:blocked|blocking|denied|forbidden|refus(?:ed|ing)|not allowed|prohibited)\b"
)
_STARTS_A_BRANCH = r"(?m)(\bexit\b|^\s*(?:if|elif|else|fi|except|\} (?:catch|else))\b)"
_SYSTEM_ERROR = r"(?i)\bconnection (?:was )?refused\b"
_DECIDES_IN_JSON = r"""permissionDecision|["']?\b(?:decision|permission|continue|behavior)\\?["']?\s*:"""
_READS_INPUT = re.compile(
    r"""
      stdin | \bread[ ] | readFileSync\(0 | \binput\(\)
    | \bcat [ ]* (?: [-|)>;] | 2> | $ )
    | (?: ^ | [(;&] ) [ ]* jq\b
    """,
    re.VERBOSE | re.MULTILINE,
)
_SOURCES = (
    r"""(?m)(?:^|[;&|{]|\b(?:then|else|do)\b)[ \t]*(?:source|\.)[ \t]+(?![^\s;]*\bactivate\b)[\w"'$~./]"""
)
_READS_STATUS = r"\$\{?\?|\bPIPESTATUS\b|\breturncode\b|\bexcept SystemExit\b"
_TRAP = r"(?m)^[ \t]*trap\b.*\b(?:EXIT|ERR|0)\b"
_LINES_OF_A_MESSAGE = 6


def without_comments(text: str) -> str:
    """Whole lines only. Offsets stay."""
    return re.sub(r"(?m)^[ \t]*(?:#|//).*", lambda comment: " " * len(comment[0]), text)


def exits_with(code: str, status: int) -> bool:
    return bool(re.search(_EXIT.format(code=status), code))


def decides_in_json(code: str) -> bool:
    return bool(re.search(_DECIDES_IN_JSON, code))


def reads_input(code: str) -> bool:
    return bool(_READS_INPUT.search(code))


def sources_a_helper(code: str) -> bool:
    """Which may read the input, and set any variable."""
    return bool(re.search(_SOURCES, code))


def converts_status(code: str, leaving: Span) -> bool:
    """Whether an exit evidently leaves only a subshell or an inner script, whose failure then becomes exit code 2."""
    later = code if re.search(_TRAP, code) else code[leaving.end :]
    return exits_with(later, 2) and bool(re.search(rf"{_READS_STATUS}|\|\|[ {{]*exit 2\b", later))


def may_depend_on_status(code: str, leaving: Span) -> bool:
    """Whether the script may do something else if that exit has another status."""
    later = code[leaving.end :]
    return exits_with(later, 2) or bool(re.search(_READS_STATUS, later) or re.search(_TRAP, code))


def failing_refusals(code: str) -> Iterator[Span]:
    """Those that leave the hook with exit code 1."""
    return (span for span in refusals(code, 1) if not converts_status(code, span))


def refusals(code: str, status: int) -> Iterator[Span]:
    """Each exit with this status that follows a message which says that something was blocked."""
    for found in re.finditer(_EXIT.format(code=status) + r"\)?", code):
        lines = code[max(found.start() - 1000, 0) : found.start()].split("\n")[-_LINES_OF_A_MESSAGE:]
        *_, opener, branch = ["", *re.split(_STARTS_A_BRANCH, "\n".join(lines))]
        # A guard that has itself failed may let the action through on purpose.
        is_own_failure = opener.endswith(("except", "catch")) or re.search(_SYSTEM_ERROR, branch)
        if re.search(_PRINTS, branch) and re.search(_SAYS_BLOCKED, branch) and not is_own_failure:
            yield Span(*found.span())


def unset_variables(code: str, names: str, elsewhere: str = "") -> Iterator[tuple[str, Span]]:
    """The first use of each variable that matches `names` and that neither `code` nor `elsewhere` sets."""
    reading = r"""(?:\$\{?|\$env:|\benv\.|\b(?:environ\.get\(|environ\[|getenv\()["'])"""
    seen = set()
    for found in re.finditer(rf"{reading}({names})\b", code):
        if (name := found[1]) in seen:
            continue
        seen.add(name)
        if not re.search(
            rf"\b{name}(?:=|:?-\$\(|:=)|\b(?:read|for)\b[^\n;$]*\b{name}\b", f"{code}\n{elsewhere}"
        ):
            yield name, Span(*found.span(1))
