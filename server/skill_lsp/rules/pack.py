"""How a pack is declared: its kinds of file, its rules, and what it adds to the editor and the command line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from skill_lsp.db.facts import Facts
from skill_lsp.db.view import View
from skill_lsp.model.edits import Edit
from skill_lsp.model.findings import FindingsByFile
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Location, Span
from skill_lsp.rules.api import File, Outcome

if TYPE_CHECKING:
    from skill_lsp.rules.commands import Command, Filler
    from skill_lsp.rules.completion import Completions, Cursor


class Scorecard(NamedTuple):
    kind: str
    """The pack that scored the file."""
    status: str
    percent: float | None
    """What `score --min` compares. None where nothing could be assessed."""
    headline: str
    """One short line, for the code lens."""
    lines: list[str]
    """The text form."""
    data: dict[str, Any]
    """The JSON form."""


class PackLink(NamedTuple):
    """Something that only a convention gives a meaning to, such as a persona's name, and where it leads."""

    span: Span
    target: Location


class PackSymbol(Protocol):
    """Something of a convention's that can be found and renamed, such as a template's variable."""

    path: str
    """The file that declares it."""
    span: Span
    """Where it is written at the cursor."""

    def declarations(self) -> list[tuple[str, Span]]: ...

    def uses(self) -> list[tuple[str, Span]]: ...

    def why_not_renamable(self) -> str:
        """Empty if it is."""

    def why_not_named(self, name: str) -> str:
        """Empty if it can have that name."""


class Subcommand(NamedTuple):
    name: str
    summary: str
    load: Callable[[], Command]


class Pack(NamedTuple):
    """Declared as `PACK` in the pack's module.

    Every run that checks a file imports that module, so its functions import the rest of the pack late.
    """

    name: str
    description: str
    modules: tuple[str, ...] = ()
    """Its submodules that declare rules. Rules may also stand in the pack's own module."""
    detect: Callable[[File], bool] = lambda file: True
    """Whether any of its rules is on by itself for this file. Keep it cheap."""
    may_find: Callable[[File], bool] = lambda file: True
    """False if none of its rules can find anything in this file, whatever is turned on. They are then not imported."""
    is_raised_by_strict: bool = False
    """Whether the preset `strict` makes its findings warnings."""

    kind_of: Callable[[View, str], Kind | None] | None = None
    """Its own kind for a file that no host reads. It is asked of every such file, so keep it cheap."""
    claimed_suffixes: tuple[str, ...] = ()
    """`kind_of` is asked of these even where a host reads them."""
    ignored_names: tuple[str, ...] = ()
    """Files and folders that are checked even if git ignores them."""
    frontmatter_keys: tuple[str, ...] = ()
    """Keys of its own, which no host knows."""
    keeps_thin: Callable[[File], bool] | None = None
    """Whether it wants a command to be a bare import, which other packs then do not ask more of."""
    facts: Callable[[File], Facts] | None = None
    """What each file tells the others, for tables of the stage `LINK_UP`. It cannot read such tables."""

    scorecard: Callable[[File, list[Outcome]], Scorecard | None] | None = None
    """From the outcomes of every rule that ran on the file, of any pack."""
    is_followed: Callable[[File], bool] | None = None
    """For a pack that scores any file: whether its author wants that. If not, the editor shows no grade unasked."""
    scores_data: bool = False
    """Whether files other than Markdown get its scorecard."""

    links: Callable[[File], Iterable[PackLink]] | None = None
    """Extra targets for go-to-definition."""
    complete: Callable[[Cursor], Completions | None] | None = None
    """None where the cursor is in nothing of its own."""
    hover: Callable[[File, int], tuple[Span, str] | None] | None = None
    """Markdown about what stands at an offset."""
    edits_after_moves: Callable[[File, Mapping[str, str]], Iterable[Edit]] | None = None
    """For paths in a file that are no references. The moves are of files and folders, old to new."""
    symbol_at: Callable[[View, str, int], PackSymbol | None] | None = None
    reports: Callable[[View, FindingsByFile, str, Callable[[str], str]], list[dict[str, Any]]] | None = None
    """For `skill-lsp/report`, from the findings, the path asked about, and a way to write a path's URI."""

    commands: tuple[Subcommand, ...] = ()
    filler: Callable[[], Filler] | None = None
    """For prompts that are templates."""
