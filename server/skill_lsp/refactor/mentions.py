"""Where a text certainly means a skill, command or agent by its bare name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.index.bundles import is_bundle, source_folder
from skill_lsp.index.names import NAMESPACES, Name, last_part, names_ending, nearness
from skill_lsp.index.roles import is_test_data
from skill_lsp.index.territory import territory_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.refactor.search import files_holding
from skill_lsp.resolve.resolver import resolved_references
from skill_lsp.syntax.document import Document

_REACH = 200
_TOKEN = r"[\w./:@~${}#%=?&+-]*"
_NOUNS = {Kind.SKILL: "skill", Kind.COMMAND: "(?:skill|slash command)", Kind.AGENT: "(?:sub-?)?agent"}
_CALLS = {Kind.SKILL: "Skill", Kind.COMMAND: "Skill", Kind.AGENT: "(?:Agent|Task)"}
_INSTALLS = r"\b(?:install|add|npx|uvx|require|import|from)\b[^\n`|]{0,30}?(?<![\w/:@.-])"
_NOT_FOR_PROGRAMS = ("", "text", "txt", "markdown", "md", "mermaid", "dot", "xml")
# After a name, any other word makes it an adjective, as in "error-handling patterns".
_WORD_THAT_IT_DESCRIBES = (
    r" (?!(?:and|or|to|for|in|on|with|when|if|is|was|has|can|will|first|then|instead|which|that|as|at|by|from|"
    r"before|after|again|next|skills?|commands?)\b)[a-z]+\b(?![-/.]\w)"
)


def mentions_of(
    view: View, name: Name, in_paths: bool, within: list[str] | None = None
) -> Iterator[tuple[str, Span]]:
    """Whole-word uses of a name that the resolver does not already give to something else.

    `in_paths` adds paths that do not resolve but can only mean its file or folder, as in a drawn tree.
    """
    word = last_part(name.name)
    files = files_holding(view, [word])
    is_distinctive = _is_distinctive(view, name, files)
    pattern = re.compile(rf"(?<![\w-])_{{0,2}}({re.escape(word)})_{{0,2}}(?![\w-])", re.ASCII)
    for path in within or files:
        rivals = _rivals_near(view, name, path)
        if is_test_data(view, path) or any(rival.kind is name.kind for rival in rivals):
            continue
        document, taken = view.document(path), _taken_by_references(view, name, path)
        for match in pattern.finditer(document.text):
            span = Span(*match.span(1))
            if taken[span.start]:
                continue
            mention = _Mention(view, name, document, span)
            if (
                (mention.is_introduced(rivals) and (is_distinctive or _is_at_home(name, path)))
                or (is_distinctive and not rivals and mention.stands_for_the_name())
                or (in_paths and mention.is_own_path(is_distinctive))
            ):
                yield path, span


def _is_distinctive(view: View, name: Name, files: list[str]) -> bool:
    """Whether the word means nothing else here: it is no plain word, no plugin or bundle, and no program."""
    word = last_part(name.name)
    if "-" not in word.strip("-") or view.facts(NAMESPACES, word):
        return False
    folder = source_folder(view, word, name.scope)
    if folder is not None and is_bundle(view, folder):
        return False
    return not any(_is_run_or_installed(view.document(path), word) for path in files)


def _is_run_or_installed(document: Document, word: str) -> bool:
    """A skill is often named after the tool that it teaches."""
    whole = rf"{re.escape(word)}(?![\w/-]|\.\w)"
    code = [span.content for span in document.code_spans]
    code += [fence.body for fence in document.fences if fence.language not in _NOT_FOR_PROGRAMS]
    uses = re.compile(rf"(?m)(?:^[ $]*|\| |&& ){whole} +-|{_INSTALLS}{whole}")
    lines = (line for span in code for line in span.of(document.text).split("\n") if word in line)
    return any(
        uses.search(line[:_REACH]) and not re.search("skill|plugin|agent", line.replace(word, ""))
        for line in lines
    )


def _rivals_near(view: View, name: Name, path: str) -> list[Name]:
    """Namesakes that lie at least as near to a file."""
    territory = territory_of(view, name.path)
    return [
        other
        for other in names_ending(view, last_part(name.name))
        if other.path != name.path and territory_of(view, other.path) == territory
        if nearness(other, path)[:2] >= nearness(name, path)[:2]
    ]


def _is_at_home(name: Name, path: str) -> bool:
    """In its own plugin, or anywhere if it belongs to none."""
    return (
        not name.plugin
        or paths.is_within(path, name.scope)
        or paths.is_within(name.scope, paths.parent(path))
    )


def _taken_by_references(view: View, name: Name, path: str) -> bytearray:
    taken = bytearray(len(view.document(path).text) + 1)
    for reference, resolution in resolved_references(view, path):
        if resolution.target is not None and (reference.form, resolution.target) != ("word", name.path):
            for start, end in filter(None, (reference.target_span, reference.anchor_span)):
                taken[start:end] = b"\1" * (end - start)
    return taken


class _Mention:
    """One whole-word use, judged by what is joined to it and what stands beside it."""

    def __init__(self, view: View, name: Name, document: Document, span: Span) -> None:
        self.view, self.name, self.document, self.span = view, name, document, span
        self.word = span.of(document.text)
        self.before = document.text[max(0, span.start - _REACH) : span.start]
        self.after = document.text[span.end : span.end + _REACH]
        backwards, forwards = (
            re.match(_TOKEN, self.before[::-1], re.ASCII),
            re.match(_TOKEN, self.after, re.ASCII),
        )
        head = backwards[0][::-1].strip("_") if backwards else ""
        self.is_markup = "://" in head or head.startswith("www.") or self.before.endswith(("<", "</"))
        self.head = re.sub(r".*(?:=|\.\.\.(?!/))", "", head)
        """What is joined to its front: a folder, a namespace or a sigil."""
        self.tail = forwards[0].lstrip("_").rstrip(".:?}") if forwards else ""

    def is_introduced(self, rivals: list[Name]) -> bool:
        """As in "the tidy skill", "the skill `tidy`" and `Skill(tidy)`."""
        if self.head or self.tail:
            return False
        if self.name.kind is Kind.COMMAND and any(rival.kind is Kind.SKILL for rival in rivals):
            return False
        if self._owns_the_next_path():
            return True
        noun, call = _NOUNS[self.name.kind], _CALLS[self.name.kind]
        if re.search(rf"""\b{call}\((?:\w+[=:] ?)?["']?$|\b{noun}"?: ?["']$""", self.before):
            return True
        if re.search(rf"(?i)\b{noun}:? (?:`|\*\*)$", self.before):
            return True
        if self.name.kind is Kind.COMMAND and re.search(r"(?i)\binvoke the `$", self.before):
            noun = "command"
        is_marked = re.search(r"""(?i)(?:\bthe |[`"']|\*\*)$""", self.before)
        return bool(is_marked and re.match(rf"""(?i)[`"'*]{{0,3}}[ \n]{noun}(?![\w-])""", self.after))

    def _owns_the_next_path(self) -> bool:
        """As in "tidy's `references/style.md`"."""
        match = re.match(r"[`*]*['’]s [`*]*([\w./-]*\w)", self.after)
        is_skill = self.name.kind is Kind.SKILL
        return bool(
            match and is_skill and self.view.is_file(paths.child(paths.parent(self.name.path), match[1]))
        )

    def stands_for_the_name(self) -> bool:
        """For a distinctive name."""
        name, head, tail = self.name, self.head, self.tail
        if self.is_markup:
            return False
        if not tail and not head:
            return name.kind is Kind.AGENT or not self._reads_as_a_topic()
        if not tail and head in ("{", "$", "@" if name.kind is Kind.AGENT else "/"):
            return True
        if not tail and head.endswith(":"):
            return head.lstrip("/") + self.word in (name.name, name.qualified)
        # One name or another: `code-writer/code-reviewer`.
        parts = f"{head}{self.word}{tail}".split("/")
        return len(parts) > 1 and all("-" in part and names_ending(self.view, part) for part in parts)

    def _reads_as_a_topic(self) -> bool:
        """Agents are named for roles, but skills and commands for subjects that prose and code speak of too."""
        start = self.span.start
        if self.document.zone(start) == "fence":
            fence = next(fence for fence in self.document.fences if fence.span.holds(start))
            return fence.language not in _NOT_FOR_PROGRAMS
        return bool(re.match(_WORD_THAT_IT_DESCRIBES, self.after))

    def is_own_path(self, is_distinctive: bool) -> bool:
        """Its folder or file, under the folder that really holds it. A bare file name is for `file_mentions`."""
        is_skill = self.name.kind is Kind.SKILL
        own = paths.parent(self.name.path) if is_skill else self.name.path
        if self.is_markup:
            return False
        if not self.head:
            return is_skill and is_distinctive and paths.name(own) == self.word and self.tail.startswith("/")
        if not self.head.endswith("/") or paths.name(self.head[:-1]) != paths.name(paths.parent(own)):
            return False
        if is_skill:
            return paths.name(own) == self.word and self.tail[:1] in ("", "/")
        return self.word + self.tail.partition("#")[0] == paths.name(own)
