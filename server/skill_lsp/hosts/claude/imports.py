"""Claude Code's imports. Source: observations of 2.1.358.

It parses the file as CommonMark, without GitHub's tables and strikethrough, and looks in each run of plain text
for an `@` that starts the run or follows white space.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.entries import Cause, Mention, Reason
from skill_lsp.hosts.mentions import IN_CODE, LONGEST_PATH, at_signs, bad_lead, bad_start
from skill_lsp.model import paths
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.text_runs import TextRuns

_PATH = re.compile(rf"(?:[^\s\\]|\\ ){{1,{LONGEST_PATH}}}")
_FIRST_CHARACTER = re.compile(r"[A-Za-z0-9._/-]|~/")
_SENTENCE_PUNCTUATION = ".,;:!?)]}\"'"

_OBSERVED_REFUSALS = (".mdc", ".mdx", ".prisma", ".tf", ".svg")
_TEXT_EXTENSIONS = frozenset(
    """md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv ini cfg conf config properties env
    html htm css scss sass less js jsx mjs cjs ts tsx mts cts vue svelte astro ejs hbs pug jade py pyi pyw rb erb rake
    go rs java kt kts scala c cc cpp cxx h hpp hxx cs swift php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs
    lhs elm ml mli f f90 f95 for sh bash zsh fish ps1 bat cmd sql graphql gql proto cmake make makefile gradle sbt
    lock log diff patch""".split()  # noqa: SIM905
)
"""Only `md`, `json`, `py` and `yaml` were seen to load. The rest is unconfirmed."""

_REFUSALS = {
    "frontmatter": Reason(Cause.IN_FRONTMATTER, "It stands in the frontmatter.", "Move it to the body."),
    "code": IN_CODE,
    "comment": Reason(Cause.IN_COMMENT, "It stands in an HTML comment.", "Move it out of the comment."),
    "html": Reason(Cause.IN_HTML, "It stands in an HTML block.", "Put a blank line after the tag above it."),
}


def mentions(document: Document) -> Iterator[Mention]:
    text = document.text
    if "@" not in text or document.fault:
        return
    runs = TextRuns(document)
    for at in at_signs(text):
        run = runs.around(at)
        match = _PATH.match(text, at + 1, run.end if isinstance(run, Span) else len(text))
        written = match[0] if match else ""
        path = written.partition("#")[0].replace("\\ ", " ").rstrip(_SENTENCE_PUNCTUATION)
        span = Span(at, at + 1 + len(written.rstrip(_SENTENCE_PUNCTUATION)))
        if not isinstance(run, Span):
            yield Mention(span, path, _REFUSALS.get(run) or bad_lead(text[at - 1]))
        elif at > run.start and not text[at - 1].isspace():
            yield Mention(span, path, bad_lead(text[at - 1]))
        elif not _FIRST_CHARACTER.match(path):
            yield Mention(span, path, bad_start(written or text[at + 1]))
        else:
            yield Mention(span, path)


def target_refusal(path: str) -> Reason | None:
    suffix = paths.suffix(path).lower()
    if not suffix or suffix[1:] in _TEXT_EXTENSIONS:
        return None
    return Reason(
        Cause.FILE_TYPE,
        f"Claude Code imports no {suffix} files.",
        "Tell the agent to read it, or import a copy that ends in .md.",
        is_confirmed=suffix in _OBSERVED_REFUSALS,
    )
