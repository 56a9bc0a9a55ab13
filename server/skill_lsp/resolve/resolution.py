"""What the resolver says of a reference: it resolves, it is broken, or it cannot be known."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from skill_lsp.model import paths
from skill_lsp.model.spelling import NO_GUESSES, Guesses


class Origin(StrEnum):
    """Where a written path starts from. The values are shown in hovers."""

    FILE = "this file's folder"
    SKILL = "the skill's folder"
    CALLER = "the folder of the skill that passes it in"
    NAMED = "the folder named before it"
    ENTERED = "the folder that the command changes to"
    DIAGRAM = "its place in the diagram"
    PACKAGE = "a folder around this file"
    SKILLS = "the skills folder"
    BUNDLE = "the bundle"
    PLUGIN = "the plugin's root"
    PROJECT = "the project's root"
    INSTALLED_SKILL = "the source of the installed skill"
    INSTALLED_BUNDLE = "the source of the installed bundle"
    INSTALLED = "the source of the installed folder"


class Base(NamedTuple):
    origin: Origin
    folder: str
    prefix: str = ""
    """The written text that stands for the folder, such as `${CLAUDE_PLUGIN_ROOT}/`."""

    def follow(self, written: str) -> str | None:
        return paths.join(self.folder, written[len(self.prefix) :])

    def spell(self, path: str, like: str = "") -> str:
        """Write a path from here, keeping the `./` and the final slash of `like`."""
        rest = paths.relative(path, self.folder)
        if rest == ".":
            return self.prefix or "./"
        lead = self.prefix or ("./" if like.startswith("./") and not rest.startswith("../") else "")
        return lead + rest + ("/" if like.endswith("/") else "")


class Miss(StrEnum):
    MISSING = "missing"
    WRONG_CASE = "wrong case"
    WRONG_BASE = "wrong base"
    WRONG_BUNDLE = "wrong bundle"
    CUT_SHORT = "cut short"
    UNKNOWN_NAME = "unknown name"


class Resolution(NamedTuple):
    target: str | None = None
    """Where a reader would go, after symlinks. A faulty reference may still have one."""
    base: Base | None = None
    miss: Miss | None = None
    """Set only where the miss is worth reporting."""
    expected: str = ""
    """The path that is missing."""
    guesses: Guesses = NO_GUESSES
    """What to write in place of `Reference.target`, not yet escaped."""
    is_imported: bool = False
    """The file's own host loads the target. Recognising a reference is generous, and this is exact."""
    reason: str = ""
    """Why a miss is not reported, worded to follow "because"."""
    is_guess: bool = False
    """The target is only the likeliest. It navigates, but no edit rests on it."""

    @property
    def suggestion(self) -> str:
        return next(iter(self.guesses.candidates), "")

    @property
    def resolves(self) -> bool:
        return self.target is not None and self.miss is None


UNKNOWN = Resolution()
