"""What a rendered prompt says about protected paths and about tests."""

from __future__ import annotations

import re

from skill_lsp.model.text import Span
from skill_lsp.packs.playbook.orders import list_lead_in, sentence
from skill_lsp.rules.wording import heading_words, is_negated
from skill_lsp.syntax.document import Document

_CHANGING = r"(?:chang|modif|edit|touch|writ|alter|delet|overwrit)"
_FORBIDS = (
    rf"(?:\b(?:never|not|no|avoid)|n['’ ]t)\b(?! (?:forget|hesitate|fail)\b)[^.;]{{0,40}}?\b{_CHANGING}|"
    rf"(?<!not )\b(?:protected|off[- ]limits|read[- ]only|"
    r"untouched|unchanged|forbidden|out of scope|hands off)\b|\bleave\b.*\b(?:alone|as (?:it is|they are))|\b(?:keep|stay) out of"
)
_NO_TEST_COMMAND = (
    r"\b(?:no|without an?|lacks an?|(?:not|n['’]t) (?:\w+ ){1,2}an?|missing) (?:\w+ )?(?:test (?:command|runner|"
    r"suite|script)|command (?:for|to run) (?:the )?tests)"
    r"|\btest (?:command|runner) (?:is |was )?(?:not\b|isn['’]t|missing|unknown|unavailable)|\btests (?:cannot|"
    r"can['’]t|could not) be run"
)
_TEST_COMMAND = (
    r"\b(?:(?:npm|pnpm|yarn|bun)(?: run)? test|(?:go|cargo|make|mvn|gradlew?|dotnet|mix|swift|deno|rake) test|"
    r"pytest|tox|jest|vitest|rspec|phpunit|ctest|-m unittest)\b"
)
_MOST_MENTIONS = 200


def forbids_changing(document: Document, path: str) -> bool:
    """Whether the path is named in a sentence, list or section that says to leave it alone."""
    name = re.escape(path.removeprefix("./").removesuffix("/**").rstrip("/"))
    mentions = re.finditer(rf"(?<![\w./!-])(?:\./)?{name}(?:/\*\*|/)?(?![\w/-]|\.\w)", document.text)
    for _, match in zip(range(_MOST_MENTIONS), mentions, strict=False):
        span = Span(*match.span())
        heading = document.heading_above(span.start)
        contexts = (
            sentence(document, span),
            list_lead_in(document, span),
            heading_words(heading) if heading else "",
        )
        if document.zone(span.start) != "comment" and any(
            re.search(_FORBIDS, " ".join(each.split())) for each in contexts
        ):
            return True
    return False


def missing_test_command_fault(document: Document) -> str:
    """What is wrong with a prompt for a repository that has no test command, or nothing."""
    for match in re.finditer(_TEST_COMMAND, document.text):
        if not is_negated(document, Span(*match.span())):
            return f'the profile has no test command, and the prompt invents "{match[0]}"'
    if not re.search(_NO_TEST_COMMAND, " ".join(document.lower_prose.split())):
        return "the profile has no test command, and the prompt does not warn of that"
    return ""
