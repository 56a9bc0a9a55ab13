"""Which parts of a configuration hold the agent back, and which let it do more."""

from __future__ import annotations

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.files import GRANTS, GUARDS
from skill_lsp.packs.config import script_reading
from skill_lsp.schema.parts import Part


def _effect(part: Part) -> str:
    """The name of its list, or for a pattern that is a key, the action that it leads to."""
    return part.owner.string(part.node.text) if part.is_key else "".join(part.keys[-1:])


def is_guard(part: Part) -> bool:
    return _effect(part) in GUARDS


def is_grant(part: Part) -> bool:
    return _effect(part) in GRANTS


def may_be_guarding_hook(part: Part) -> bool:
    """A hook's condition, or a command that can refuse."""
    if part.noun != nouns.COMMAND:
        return _effect(part) == "if"
    return script_reading.exits_with(part.node.text, 2) or script_reading.decides_in_json(part.node.text)
