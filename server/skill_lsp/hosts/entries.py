"""What becomes of one file when a host starts, and why."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from skill_lsp.hosts.globs import GlobDialect
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span


class Loads(StrEnum):
    """From the surest way to the model down to none."""

    START = "start"
    """Its text is in the first request, whole or cut."""
    LISTED = "listed"
    """The model is told its name and description."""
    ON_DEMAND = "on-demand"
    """It arrives when a matching file or folder is touched."""
    MANUAL = "manual"
    """Only when the user asks for it."""
    NEVER = "never"

    @property
    def rank(self) -> int:
        return list(Loads).index(self)


class Cause(StrEnum):
    # Why a file loads, or waits.
    ON_THE_WAY = "on-the-way"
    """A memory file in the starting folder or above it."""
    IMPORTED = "imported"
    ALWAYS_ON = "always-on"
    """A rule without a condition."""
    CONFIGURED = "configured"
    """A setting names it."""
    OFFERED = "offered"
    """The model may choose it."""
    BELOW = "below"
    """It waits until the agent works in its folder."""
    PATH_SCOPED = "path-scoped"
    BY_REQUEST = "by-request"

    # Why a file does not.
    FOREIGN = "foreign"
    """The host looks for no such name, or in no such folder."""
    NOT_INSTALLED = "not-installed"
    """It lies in a plugin or a source collection."""
    MISPLACED = "misplaced"
    """In a folder that the host reads, but at the wrong depth or under the wrong name."""
    OTHER_FOLDER = "other-folder"
    """It would load if the host were started elsewhere."""
    HIDDEN = "hidden"
    """The host takes another file in its place."""
    NAME_TAKEN = "name-taken"
    DUPLICATE = "duplicate"
    """The same text arrives from another file."""
    DISABLED = "disabled"
    """By a project setting."""
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    BAD_FRONTMATTER = "bad-frontmatter"
    MISSING_FIELD = "missing-field"
    BAD_FIELD = "bad-field"
    STOPS_HOST = "stops-host"
    """A field so wrong that the host does not start."""
    OVER_BUDGET = "over-budget"

    # Why an import does not.
    NO_IMPORTS = "no-imports"
    """The host expands none in this file."""
    IN_CODE = "in-code"
    IN_COMMENT = "in-comment"
    IN_HTML = "in-html"
    IN_FRONTMATTER = "in-frontmatter"
    BAD_LEAD = "bad-lead"
    """The character before the `@`."""
    BAD_START = "bad-start"
    """The first character of the path."""
    MISREAD = "misread"
    """The host ends the path elsewhere than its author meant, as with a full stop after it."""
    FILE_TYPE = "file-type"
    MISSING = "missing"
    FOLDER = "folder"
    OUTSIDE = "outside"
    """The path leaves the workspace."""
    TOO_DEEP = "too-deep"
    IMPORTER_NOT_LOADED = "importer-not-loaded"


class Correction(NamedTuple):
    field: str
    value: str | None = None
    """As YAML. None if the field has to go."""


class Reason(NamedTuple):
    cause: Cause
    text: str
    """A sentence. It may quote the workspace, so pass it through `one_line` to show it."""
    remedy: str = ""
    """A sentence on what would make the file load."""
    culprit: str = ""
    """The other file at work: the one that hides this one, imports it, takes its name or holds the setting."""
    field: str = ""
    """The frontmatter key at fault."""
    is_confirmed: bool = True
    """False if no observation, source code or document of the host states it."""
    corrections: tuple[Correction, ...] = ()
    """Changes to the frontmatter that meet the objection."""


class Trigger(NamedTuple):
    """The files whose reading brings an entry in."""

    folder: str
    patterns: tuple[str, ...] = ()
    """From that folder. Without any, every file in it."""
    dialect: GlobDialect | None = None

    def fires_on(self, path: str) -> bool:
        if not paths.is_within(path, self.folder):
            return False
        if not self.dialect:
            return True
        inner = paths.relative(path, self.folder)
        return any(self.dialect.matches(pattern, inner) for pattern in self.patterns)


class Cut(NamedTuple):
    """Where the text that the model gets ends early."""

    offset: int
    """In the file's text. For a listed entry, in its description."""
    line: int
    """From 1. For a listed entry, 0."""
    text: str
    """A sentence."""


class Entry(NamedTuple):
    path: str
    """After following symlinks."""
    kind: Kind
    """As this host takes it."""
    loads: Loads
    reason: Reason
    seen_as: str = ""
    """The symlink through which the host finds it, else its own path."""
    name: str = ""
    """Of a skill, a command or an agent."""
    description: str = ""
    """As the host lists it."""
    tokens: int = 0
    """What it adds to the conversation: nothing until it has loaded."""
    size: int = 0
    """The tokens of its whole text."""
    importer: str = ""
    hops: int = 0
    trigger: Trigger | None = None
    is_touched: bool = False
    """It is on demand, and the file that the plan was asked about brings it in."""
    cut: Cut | None = None
    precedence: tuple[int, ...] = ()
    """Among entries of one name the least wins. Empty where they do not compete."""
    scope: str = ""
    """Entries compete only with those of the same scope."""
    is_winner_known: bool = True
    """False where the host keeps one of a name, but not always the same one."""

    @property
    def has_text_loaded(self) -> bool:
        is_prose = self.kind in (Kind.MEMORY, Kind.RULE, Kind.IMPORTED)
        return self.loads is Loads.START or (self.is_touched and is_prose)

    def refused(self, reason: Reason) -> Entry:
        return self._replace(loads=Loads.NEVER, reason=reason, tokens=0, description="", trigger=None)


class Budget(NamedTuple):
    name: str
    """Such as "instructions" or "skill listing"."""
    unit: str
    """Either "bytes" or "characters"."""
    limit: int
    used: int
    """By the whole texts, before any cut."""
    first_cut: str = ""
    """The file in which the limit falls."""
    is_exact: bool = True
    """False where the limit depends on the model's context window."""

    @property
    def is_exceeded(self) -> bool:
        return self.used > self.limit


class Mention(NamedTuple):
    """An `@` as one host's grammar reads it."""

    span: Span
    """With its `@`."""
    path: str
    refusal: Reason | None = None
    """Why the host takes it for plain text."""
