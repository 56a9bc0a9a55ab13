"""Finding packs and rules by ID, name or prefix."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import nearest
from skill_lsp.rules.api import Rule
from skill_lsp.rules.pack import Pack

if TYPE_CHECKING:
    from skill_lsp.rules.commands import Filler

PACK_MODULES = {
    "core": "skill_lsp.packs.core",
    "loading": "skill_lsp.packs.loading",
    "host-config": "skill_lsp.packs.config",
    "stale": "skill_lsp.packs.stale",
    "checklist": "skill_lsp.packs.checklist",
    "gradient": "skill_lsp.packs.gradient",
    "playbook": "skill_lsp.packs.playbook",
    "scenario": "skill_lsp.packs.scenario",
    "workflow": "skill_lsp.packs.workflow",
}
"""By name. A later pack is more specific, so its scorecard wins."""
PACK_NAMES = PACK_MODULES.keys()


class RuleText(NamedTuple):
    """What a report says of a rule."""

    name: str
    rationale: str
    remedy: str
    provenance: str


_texts: dict[str, RuleText] = {}


class UnknownRuleError(ValueError):
    def __init__(self, word: str) -> None:
        choices = [*PACK_NAMES, *(spelling for rule in all_rules() for spelling in (rule.id, rule.name))]
        padded = find_rule(f"{word[:-1]}0{word[-1:]}")
        self.suggestion = padded.id if padded else nearest(word, choices)
        hint = f" Did you mean {self.suggestion}?" if self.suggestion else ""
        super().__init__(f'"{word}" is no rule ID, rule name, prefix or pack.{hint}')


@cache
def packs() -> tuple[Pack, ...]:
    return tuple(map(get_pack, PACK_NAMES))


def get_pack(name: str) -> Pack:
    pack: Pack = import_module(PACK_MODULES[name]).PACK
    return pack


@cache
def rules_of(pack: str) -> tuple[Rule, ...]:
    rules: dict[str, Rule] = {}
    package = PACK_MODULES[pack]
    for module in (package, *(f"{package}.{each}" for each in get_pack(pack).modules)):
        for value in list(vars(import_module(module)).values()):
            for rule in value if type(value) is tuple else (value,):
                if isinstance(rule, Rule) and rules.setdefault(rule.id, rule) is not rule:
                    raise ValueError(f"{rule.id} is declared twice")
    prefixes = list(dict.fromkeys(map(prefix_of, rules)))
    return tuple(
        sorted(rules.values(), key=lambda rule: (prefixes.index(prefix_of(rule.id)), _natural(rule.id)))
    )


def _natural(rule_id: str) -> list[str]:
    return [part.zfill(4) if part.isdigit() else part for part in re.split(r"(\d+)", rule_id)]


def prefix_of(rule_id: str) -> str:
    return re.split(r"[-\d]", rule_id)[0]


def all_rules() -> list[Rule]:
    return [rule for pack in PACK_NAMES for rule in rules_of(pack)]


@cache
def _spellings(pack: str) -> dict[str, Rule]:
    return {spelling.lower(): rule for rule in rules_of(pack) for spelling in (rule.id, rule.name)}


def find_rule(word: str) -> Rule | None:
    """By ID or name, in any letter case. Packs are imported only until it is found."""
    return next((rule for pack in PACK_NAMES if (rule := _spellings(pack).get(word.lower()))), None)


def get_rule(rule_id: str) -> Rule:
    if not (rule := find_rule(rule_id)):
        raise UnknownRuleError(rule_id)
    return rule


def rule_text(rule_id: str) -> RuleText:
    if rule_id not in _texts:
        rule = get_rule(rule_id)
        _texts[rule_id] = RuleText(rule.name, rule.rationale, rule.remedy, rule.provenance)
    return _texts[rule_id]


def remember_texts(texts: Mapping[str, RuleText]) -> None:
    """From the cache of this very installation, so that printing its findings imports no pack."""
    _texts.update(texts)


def pack_of(rule: Rule) -> str:
    return next(pack for pack in PACK_NAMES if rule.id.lower() in _spellings(pack))


def expand(words: Iterable[str]) -> frozenset[str]:
    """The IDs that IDs, names, prefixes and pack names stand for."""
    ids: set[str] = set()
    for word in words:
        if word.lower() in PACK_NAMES:
            found = list(rules_of(word.lower()))
        elif rule := find_rule(word):
            found = [rule]
        else:
            # `R` must not mean REF, RL and RA, so a prefix ends where the letters do.
            starts = re.compile(re.escape(word) + ("(?![a-z])" if word[-1:].isalpha() else ""), re.IGNORECASE)
            found = [rule for rule in all_rules() if word and starts.match(rule.id)]
        if not found:
            raise UnknownRuleError(word)
        ids.update(rule.id for rule in found)
    return frozenset(ids)


def doubt_about(word: str) -> str:
    """`REF-1` is a valid prefix, of REF-10 and those after it, and yet REF-01 was meant."""
    if not re.fullmatch(r"[A-Za-z]+-?\d", word) or find_rule(word):
        return ""
    meant = find_rule(f"{word[:-1]}0{word[-1]}")
    ids = [rule.id for rule in all_rules() if rule.id.lower().startswith(word.lower())]
    if not meant or not ids:
        return ""
    return f'"{word}" is no rule ID. As a prefix it stands for {", ".join(ids)}. Did you mean {meant.id}?'


def all_thresholds() -> dict[str, Threshold]:
    return {threshold.name: threshold for rule in all_rules() for threshold in rule.thresholds}


def fillers() -> list[Filler]:
    return [pack.filler() for pack in packs() if pack.filler]
