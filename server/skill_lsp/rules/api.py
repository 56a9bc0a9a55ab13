"""How a rule is declared. Hovers, `explain`, the rule pages, the schema and the tests all read this."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, TypeVar, Unpack

from skill_lsp.db.view import View
from skill_lsp.hosts.registry import host_of
from skill_lsp.index.roles import role_of
from skill_lsp.model.edits import Fix
from skill_lsp.model.findings import Related, Safety, Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.model.roles import Role
from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import Span

if TYPE_CHECKING:
    from skill_lsp.resolve.resolver import Resolved

_T = TypeVar("_T")


class File:
    """The file under check. Other files are seen through `view` alone."""

    def __init__(self, view: View, path: str, is_scored: bool = False) -> None:
        self.is_scored = is_scored
        """For a scorecard, which counts items that are not published and lists each apart."""
        self.view = view
        self.path = path
        self.role: Role = role_of(view, path)
        self.kind = self.role.kind
        self.host = host_of(self.role)
        self.doc = view.document(path)
        self.text = self.doc.text
        self.settings = view.settings.for_file(path)
        self.shared: dict[object, Any] = {}
        """What `once_a_check` keeps."""

    @lazy
    def references(self) -> list[Resolved]:
        """Those that resolve or are broken. `doc.references` also has the unknowable ones."""
        from skill_lsp.resolve.resolver import resolved_references  # A warm check needs no resolver.

        return resolved_references(self.view, self.path)

    def limit(self, threshold: Threshold) -> float:
        return self.settings.thresholds.get(threshold.name, threshold.default)


def once_a_check(work: Callable[[File], _T]) -> Callable[[File], _T]:
    """Share work between the rules of one check. A `File` lives for that check alone, so no question is hidden."""

    def ask(file: File) -> _T:
        if work not in file.shared:
            file.shared[work] = work(file)
        answer: _T = file.shared[work]
        return answer

    return ask


class Problem(NamedTuple):
    span: Span
    message: str
    """Plain text that says what is wrong and what follows from it."""
    fixes: tuple[Fix, ...] = ()
    """Best first. Only the first that is not `manual` is applied in bulk."""
    severity: Severity | None = None
    """Where it differs from the rule's."""
    also: tuple[str, ...] = ()
    """Which of the rule's `covers` this problem fails."""
    related: tuple[Related, ...] = ()
    fatal: bool = False
    """The file is beyond checking, so this is its only finding."""


class NotAssessedError(Exception):
    """Raised by a check that cannot judge this file. It counts neither as a pass nor as a failure."""


class Example(NamedTuple):
    """A small workspace. The first file is the subject; « and » mark each expected span."""

    files: Mapping[str, str | bytes]
    fixed: Mapping[str, str | None] | None = None
    """What the fix changes: new texts, None for a file that goes, "" for a new `folder/`."""
    thresholds: Mapping[str, float] = MappingProxyType({})
    """Lowered, to keep the example short."""
    symlinks: Mapping[str, str] = MappingProxyType({})
    """Each with the path that it holds."""
    earlier: Mapping[str, str] | None = None
    """For a rule of `check --since`: the files at the merge base. One whose text is now elsewhere was renamed."""
    on_disk: bool = False
    """It depends on files' modes, which a workspace in memory lacks. None of its files is executable."""


def unmarked(text: str) -> str:
    return text.replace("«", "").replace("»", "")


Check = Callable[[File], Iterable[Problem]]


class Rule(NamedTuple):
    id: str
    name: str
    check: Check | None
    """None for a review item, and for an item that another rule `covers`."""
    kinds: Container[Kind]
    severity: Severity
    summary: str
    rationale: str
    remedy: str
    provenance: str
    bad: Example
    good: Example
    fix: Safety | None = None
    """Safe if any of its fixes is."""
    applies: Callable[[File], bool] | None = None
    """Whether it means anything for this file, beyond its kind."""
    when: Callable[[File], bool] | None = None
    """Whether it is on by itself. Selecting it, or turning its pack on, overrides this."""
    covers: tuple[str, ...] = ()
    """Rules without a check of their own that fail through `Problem.also`."""
    absorbs: tuple[str, ...] = ()
    """Less specific rules whose overlapping findings fold into this one's `also`."""
    thresholds: tuple[Threshold, ...] = ()
    stops_loading: bool = False
    """Its errors and warnings mean that a host drops the file, so they show in an installed pack too."""
    review: bool = False
    """No program can decide it: it raises nothing, and scorecards show it as not assessed."""


class _Required(TypedDict):
    kinds: Container[Kind]
    severity: Severity
    summary: str
    rationale: str
    remedy: str
    provenance: str
    bad: Example
    good: Example


class Declaration(_Required, total=False):
    fix: Safety | None
    applies: Callable[[File], bool] | None
    when: Callable[[File], bool] | None
    covers: tuple[str, ...]
    absorbs: tuple[str, ...]
    thresholds: tuple[Threshold, ...]
    stops_loading: bool


def rule(id: str, name: str, **declaration: Unpack[Declaration]) -> Callable[[Check], Rule]:
    """Declare a rule. Every `Rule`, or tuple of them, at the top of a pack's module is registered."""
    return lambda check: Rule(id, name, check, **declaration)


class Outcome(NamedTuple):
    """One applicable rule on one file, before suppression and before overlaps are folded."""

    rule: Rule
    status: Literal["passed", "failed", "not assessed"]
    problems: list[Problem]
    is_partial: bool = False
    """It needs a part of the index that is not ready."""
