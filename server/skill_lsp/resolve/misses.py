"""When a path that points at nothing is worth reporting. In doubt, it is not."""

from __future__ import annotations

import re

from skill_lsp.db.stages import DECLARE
from skill_lsp.db.view import View
from skill_lsp.index.bundles import is_home
from skill_lsp.model import globs, paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import HOST_FOLDERS, Role
from skill_lsp.model.spelling import NO_GUESSES, Guesses, certainly
from skill_lsp.resolve.bases import imports_strictly, is_rooted
from skill_lsp.resolve.near_misses import COMMON_NAMES, likeliest, misspellings, near_misses, wrong_bundle
from skill_lsp.resolve.resolution import UNKNOWN, Base, Miss, Origin, Resolution
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.intent import Intent, intent_of, lead_in, says_see, starts_item
from skill_lsp.syntax.markdown.references import FILE_NAME, Reference

OWN_FOLDERS = (
    "references",
    "reference",
    "assets",
    "scripts",
    "templates",
    "modules",
    "resources",
    "examples",
)
_OWN_FOLDER = re.compile(rf"(?:\./)?({'|'.join(OWN_FOLDERS)})/")
_PLACEHOLDER = re.compile(
    r"[{}<>\[\]*$|…]|\.\.\.|path/to|%s|(?:^|[/_.-])(?:X{2,}|x{3,}|N{2,}|YYYY|foo|bar\.|baz|your|my)(?:[/_.-]|$)"
    r"|(?:^|/)(?:file|filename|file-?name|name|url|link|path|X|N|some-?\w*|(?:skill|plugin|agent|command|project)-name)(?:[/.]|$)"
)
_SHIPPED_SUFFIXES = (".md", ".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".ps1", ".rb")
_STATE_WORD = r"(?:cache|state|logs?|tmp|temp|history|sessions?|outputs?|data|node_modules|dist|build)"
_STATE = re.compile(
    rf"(?i)(?:^|/)\.?{_STATE_WORD}(?:/|\.(?:json|ya?ml|txt|csv))|[._-](?:cache|state|local|log)\."
)
SAMPLE_FOLDERS = frozenset({"templates", "template", "examples", "example", "samples", "assets"})
_STAND_IN_LABEL = re.compile(r"(?i)\[(?:alt|alt text|link text|text|label|title|description)\]\($")
_WEB_PAGES = re.compile(
    r"(?:^|/)\.\./(?:issues|pulls?|wiki|releases|actions|discussions|blob|tree|commits?)(?:/|$)"
)


def judge_miss(
    view: View, role: Role, document: Document, reference: Reference, bases: list[Base]
) -> Resolution:
    written = reference.target
    if reference.zone in ("frontmatter", "comment") or (
        reference.zone != "prose" and reference.kind != "path"
    ):
        return UNKNOWN
    if (
        reference.kind == "path"
        and "/" not in written
        and not (role.skill is not None and written.count("."))
    ):
        return UNKNOWN
    if reference.zone == "fence" and not _is_reported_in_fences(role, document, reference, bases):
        return UNKNOWN
    prefix = max((base.prefix for base in bases), key=len, default="")
    if _PLACEHOLDER.search(written[len(prefix) :]) or "\\" in written or _WEB_PAGES.search(written):
        return UNKNOWN
    if reference.kind == "path":
        view.require(DECLARE)
    miss = _Miss(view, role, document, reference, bases)
    resolution = miss.slip() or miss.absence()
    if resolution.miss and not miss.is_meant_to_exist(resolution):
        return Resolution(resolution.target, resolution.base)
    return resolution


def _is_reported_in_fences(role: Role, document: Document, reference: Reference, bases: list[Base]) -> bool:
    if role.skill is None:
        return False
    if any(base.origin is Origin.INSTALLED_SKILL and base.folder == role.skill for base in bases):
        return reference.target.endswith(_SHIPPED_SUFFIXES[1:])
    start = reference.span.start
    before = document.text[max(document.lines.line_at(start).start, start - 80) : start]
    if not _OWN_FOLDER.match(reference.target) or not re.search(
        r"(?i)(?:#|//|--)\s*(?:see|refer to)(?: also)?:?\s+$", before
    ):
        return False
    return next(fence for fence in document.fences if fence.span.holds(start)).language not in (
        "markdown",
        "md",
    )


class _Miss:
    def __init__(
        self, view: View, role: Role, document: Document, reference: Reference, bases: list[Base]
    ) -> None:
        self.view, self.role, self.document, self.reference = view, role, document, reference
        self.written = reference.target
        self.is_strict = reference.kind == "import" and imports_strictly(view, role)
        mapped = [base for base in bases if base.prefix]
        self.bases = mapped + [base for base in bases if not base.prefix]
        self._intent: Intent | None = None

    @property
    def intent(self) -> Intent:
        self._intent = self._intent or intent_of(self.document, self.reference)
        return self._intent

    @property
    def is_project_file(self) -> bool:
        """Written for this very workspace, and not for the projects of those who install it."""
        role = self.role
        if is_home(self.view) or self.is_sample:
            return False
        return role.kind in (Kind.MEMORY, Kind.IMPORTED) or (
            role.host_folder is not None and (role.bundle is None or self.is_strict)
        )

    @property
    def is_sample(self) -> bool:
        """A template or an example: its paths are those of wherever it gets copied."""
        inner = paths.relative(self.role.path, self.role.skill or self.role.bundle or "").split("/")
        return not SAMPLE_FOLDERS.isdisjoint(inner[:-1]) or "template" in inner[-1].lower()

    def is_meant_to_exist(self, resolution: Resolution) -> bool:
        view, expected = self.view, resolution.expected
        runtime = globs.compiled(view.settings.runtime_paths)
        if runtime.cover(expected) or runtime.cover(self.written.removeprefix("./")):
            return False
        if (
            resolution.miss is Miss.MISSING
            and view.is_ignored(expected)
            and not view.is_ignored(self.role.path)
        ):
            return False
        if self.reference.zone == "fence":
            return True
        # A path of our own namespace, or one a letter from a real file, is no made-up example.
        is_close = resolution.miss is not Miss.MISSING and self.reference.kind != "path"
        return is_close or self.intent not in ("example", "optional", "create")

    def slip(self) -> Resolution | None:
        """A near miss: something is there, but not quite as written."""
        view, written, kind = self.view, self.written, self.reference.kind
        if self.is_strict and (cut := self._cut_at_space()):
            return cut
        if kind != "link" and (bundle := wrong_bundle(view, self.role, written)):
            return bundle
        if kind == "path" and ("/" not in written.removeprefix("./") or not FILE_NAME.search(written)):
            return None
        if kind == "import" and "/" not in written and "." not in written:
            return None
        for base in filter(self._is_ours, self.bases):
            expected = base.follow(written)
            if expected and (real := view.in_other_case(expected)) and (entry := view.entry(real)):
                return Resolution(
                    entry.path,
                    base,
                    Miss.WRONG_CASE,
                    expected,
                    certainly(_recased(written, base.spell(real, written))),
                )
        if self.is_strict and not is_rooted(written) and self.is_project_file:
            own = self.bases[-1]
            for root in dict.fromkeys((self.role.project, "")):
                path = paths.join(root, written)
                if path and path != self.role.path and view.is_file(path):
                    return Resolution(
                        None,
                        own,
                        Miss.WRONG_BASE,
                        own.follow(written) or written,
                        certainly(own.spell(path)),
                    )
        for base in filter(self._is_ours, self.bases):
            is_first = base.prefix or base.origin in (Origin.FILE, Origin.SKILL) or kind == "import"
            near = near_misses(view, base, written) if is_first else NO_GUESSES
            real = next(iter(near.candidates), None)
            # A documentation site serves `guide.md` as `guide`.
            is_route = kind == "link" and not paths.suffix(written) and not self.role.is_loaded
            if real and real != self.role.path and not (is_route and view.is_file(real)):
                return self._missing(base, near)
        return None

    def _is_ours(self, base: Base) -> bool:
        """What lies at the root of a distributed repository says nothing of its users' projects."""
        if base.origin is Origin.INSTALLED:
            return is_home(self.view)
        return (
            base.origin not in (Origin.PROJECT, Origin.PLUGIN)
            or bool(base.prefix)
            or self.is_project_file
            or self.reference.kind == "link"
        )

    def _cut_at_space(self) -> Resolution | None:
        end = self.reference.target_span.end
        rest = self.document.text[end : min(end + 200, self.document.lines.line_at(end).end)]
        for match in list(re.finditer(r"\.\w{1,10}\b", rest))[:3] if rest.startswith(" ") else ():
            whole = self.written + rest[: match.end()]
            for base in self.bases:
                if (path := base.follow(whole)) and (entry := self.view.entry(path)):
                    return Resolution(entry.path, base, Miss.CUT_SHORT, path, certainly(whole))
        return None

    def absence(self) -> Resolution:
        base = self._mapped_base() if self.bases and self.bases[0].prefix else None
        if base is None and not is_rooted(self.written):
            base = {"import": self._import_base, "link": self._link_base, "path": self._path_base}[
                self.reference.kind
            ]()
        expected = base.follow(self.written) if base else None
        if not base or not expected:
            return UNKNOWN
        callers = (each.follow(self.written) for each in self.bases if each.origin is Origin.CALLER)
        guesses = (likeliest(self.view, self.role, path) for path in (expected, *callers) if path)
        return self._missing(base, next((each for each in guesses if each.candidates), NO_GUESSES))

    def _missing(self, base: Base, meant: Guesses) -> Resolution:
        spellings = (self._base_to_spell(base, path).spell(path, self.written) for path in meant.candidates)
        usable = tuple(
            each for each in spellings if not (base.prefix and each.startswith(base.prefix + "../"))
        )
        guesses = Guesses(usable, meant.is_sure and bool(usable))
        return Resolution(None, base, Miss.MISSING, base.follow(self.written) or self.written, guesses)

    def _base_to_spell(self, base: Base, path: str) -> Base:
        """A variable that a skill passes in stands for that skill, if the file lies in it."""
        callers = (each for each in self.bases if each.origin is Origin.CALLER)
        return next((each for each in callers if paths.is_within(path, each.folder)), base)

    def _mapped_base(self) -> Base | None:
        """The variable, bundle or installed skill is this workspace's, so its members can be known."""
        base, kind = self.bases[0], self.reference.kind
        rest = self.written[len(base.prefix) :]
        if base.prefix == "/":
            is_known = kind == "link" and self.view.is_folder(rest.partition("/")[0])
            return base if is_known and rest.endswith(".md") and self.is_project_file else None
        if not self._is_ours(base) or (base.origin is Origin.PROJECT and not self.is_project_file):
            return None
        if kind != "path":
            return base if FILE_NAME.search(rest) and not _STATE.search(rest) else None
        is_shipped = rest.endswith(_SHIPPED_SUFFIXES) or (_OWN_FOLDER.match(rest) and FILE_NAME.search(rest))
        if not is_shipped or _STATE.search(rest) or base.origin is Origin.INSTALLED:
            return None
        is_exact = base.origin in (Origin.SKILL, Origin.INSTALLED_BUNDLE) or self.reference.zone == "fence"
        return base if is_exact or self.intent in ("read", "run", "listed") else None

    def _import_base(self) -> Base | None:
        written, base = self.written, next((base for base in self.bases if not base.prefix), None)
        first = written.removeprefix("./").partition("/")[0]
        is_relative = written.startswith(("./", "../"))
        if not base or self.is_sample or not (FILE_NAME.search(written) or (is_relative and self.is_strict)):
            return None
        is_document = paths.is_markdown(written)
        has_folder = "/" in written and self.view.is_folder(paths.child(base.folder, first))
        if first.startswith(".") and first != ".." and not has_folder and first not in HOST_FOLDERS:
            return None  # A tool's working folder, made at run time.
        if self.is_project_file or (self.is_strict and is_home(self.view)):
            if not (is_document or is_relative or has_folder):
                expected = base.follow(written)
                stands_alone = self.document.lines.line_at(self.reference.span.start) == self.reference.span
                return base if stands_alone or (expected and misspellings(self.view, expected)) else None
            return base if self.is_strict or "/" in written or self.intent == "read" else None
        own = next(base for base in self.bases if base.origin is Origin.FILE)
        if is_document and is_relative and paths.name(written).lower() not in COMMON_NAMES and not has_folder:
            return own
        if self.role.skill is not None and _OWN_FOLDER.match(written):
            return Base(Origin.SKILL, self.role.skill)
        shipped = (
            base for base in self.bases
            if is_document and "/" in written and first != "docs" and self.view.is_folder(paths.child(base.folder, first))
        )  # fmt: skip
        return own if is_document and written.startswith("../") else next(shipped, None)

    def _link_base(self) -> Base | None:
        written = self.written
        has_shape = FILE_NAME.search(written) or (written.startswith(("./", "../")) and written.endswith("/"))
        if not has_shape and not (self.is_project_file and "/" in written and paths.suffix(written)):
            return None
        before = self.document.text[max(0, self.reference.span.start - 20) : self.reference.span.start]
        if "/" not in written and _STAND_IN_LABEL.search(before):
            return None
        if self.is_sample or re.match(r"(?:www\.|[\w-]+\.(?:com|org|net|io|dev|ai)/)", written):
            return None
        first = written.removeprefix("./").partition("/")[0]
        if first.startswith(".") and first != ".." and not self.view.is_folder(first):
            return None
        return next(base for base in self.bases if base.origin is Origin.FILE)

    def _path_base(self) -> Base | None:
        role, written, view = self.role, self.written, self.view
        if not FILE_NAME.search(written) or self.is_sample:
            return None
        if "/" not in written:
            return self._listed_base()
        own = _OWN_FOLDER.match(written)
        if _STATE.search(written):
            return None
        if not own:
            return self._document_base()
        if role.skill is not None:
            base = Base(Origin.SKILL, role.skill)
        elif role.bundle is not None or (role.in_plugin and role.plugin is not None):
            base = (
                Base(Origin.BUNDLE, role.bundle)
                if role.bundle is not None
                else Base(Origin.PLUGIN, role.plugin or "")
            )
        else:
            return None
        if self.reference.zone == "fence":
            return base
        if self.intent not in ("read", "run", "listed") or self._is_said_to_be_elsewhere():
            return None
        # Users' projects have `scripts/` and the like too; `references/` is a skill's alone.
        has_folder = view.is_folder(paths.child(base.folder, own[1])) and base.folder != ""
        if own[1] == "references":
            return base
        if role.skill is not None and self.intent != "run" and own[1] != "examples":
            is_shipped = (
                paths.is_markdown(written)
                or self.intent == "listed"
                or says_see(self.document, self.reference)
            )
            return base if has_folder or is_shipped else None
        return base if has_folder and (role.skill is not None or self.intent != "run") else None

    def _document_base(self) -> Base | None:
        """A document to read, in a folder that is evidently this skill's, this plugin's or this project's."""
        role, written = self.role, self.written
        first = written.removeprefix("./").partition("/")[0]
        homes: list[tuple[Origin, str | None]] = []
        if first == "..":
            homes = [
                (
                    Origin.FILE,
                    paths.parent(role.path) if role.skill or role.bundle or role.in_plugin else None,
                )
            ]
        elif role.kind is Kind.MEMORY and self.is_project_file:
            homes = [(Origin.FILE, paths.parent(role.path)), (Origin.PROJECT, role.project)]
        elif first != "docs":
            is_component = first in ("skills", "agents", "commands", "rules") and role.in_plugin
            homes = [
                (Origin.SKILL, role.skill or None),
                (Origin.PLUGIN, role.plugin if is_component else None),
            ]
        for origin, folder in homes if paths.is_markdown(written) and self.reference.zone != "fence" else ():
            if folder is not None and (first == ".." or self.view.is_folder(paths.child(folder, first))):
                is_wanted = self.intent in ("read", "listed") and not self._is_said_to_be_elsewhere()
                return Base(origin, folder) if is_wanted else None
        return None

    def _is_said_to_be_elsewhere(self) -> bool:
        """As in "the SDK's `examples/x.ts`" or "`scripts/x.sh` in your repository"."""
        (start, end), text = self.reference.span, self.document.text
        before, after = text[max(0, start - 60) : start], text[end : end + 60]
        if re.search(
            r"(?i)(?<!this skill)(?<!the skill)(?<!this plugin)['’]s\s+[`*]*$|\b(?:your|their|its|project|repo)\s+[`*]*$",
            before,
        ):
            return True
        return bool(
            re.match(
                r"(?i)[`*]*\s+\(?(?:in|from|of)\s+(?!this (?:skill|plugin))"
                r"[^.,;]{0,40}\b(?:repo|project|sdk|package|upstream|skill)",
                after,
            )
        )

    def _listed_base(self) -> Base | None:
        """A bare name in a list that is introduced as the content of one of the skill's folders."""
        if self.role.skill is None or not starts_item(self.document, self.reference):
            return None
        lead = lead_in(self.document, self.reference.span.start)
        folder = re.search(rf"(?<![\w/-])({'|'.join(OWN_FOLDERS)})/(?![\w{{<])", lead)
        if not folder or self.intent != "listed":
            return None
        return Base(Origin.NAMED, paths.child(self.role.skill, folder[1]))


def _recased(written: str, respelled: str) -> str:
    """Change the letter case alone, keeping a detour such as `../docs/` as the author wrote it."""
    parts, real = written.split("/"), respelled.split("/")
    for back in range(1, min(len(parts), len(real)) + 1):
        if parts[-back].lower() == real[-back].lower():
            parts[-back] = real[-back]
    return "/".join(parts) if "/".join(parts) != written else respelled
