"""The builder of "has X" items. A file gets one short hint for a whole group of them, not one for each."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from skill_lsp.model.edits import Fix
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Settings, Threshold
from skill_lsp.packs.checklist.source import PROVENANCE, is_full_document
from skill_lsp.packs.checklist.template import is_published, template_item
from skill_lsp.rules.api import Check, Example, File, NotAssessedError, Problem, Rule, once_a_check, unmarked
from skill_lsp.rules.messages import listed
from skill_lsp.rules.wording import in_english

_MOST_NAMED = 4


class Item(NamedTuple):
    id: str
    name: str
    label: str
    """What the hint says is missing."""
    is_met: Callable[[File], bool | None]
    """None where that cannot be told."""
    summary: str
    rationale: str
    remedy: str
    bad: Example
    good: Example
    fixes: Callable[[File], tuple[Fix, ...]] | None = None
    applies: Callable[[File], bool] | None = None
    reads_wording: bool = True
    thresholds: tuple[Threshold, ...] = ()


def gap_rules(
    kind: Kind, message: str, *items: Item, when: Callable[[File], bool] | None = None
) -> tuple[Rule, ...]:
    """Each item absorbs those after it, so the first that fails reports, and `message` lists them at its `{}`.

    Without `when`, they are template items.
    """
    reads_wording = any(item.reads_wording for item in items)

    @once_a_check
    def problems(file: File) -> dict[str, tuple[Problem, ...]]:
        """By item, for those that could be assessed."""
        is_readable = not reads_wording or in_english(file)
        verdicts = {
            item.id: item.is_met(file)
            for item in items
            if (is_readable or not item.reads_wording) and (not item.applies or item.applies(file))
        }
        failed = [item for item in items if verdicts.get(item.id) is False]
        passed: dict[str, tuple[Problem, ...]] = {item: () for item, is_met in verdicts.items() if is_met}
        return passed | {item.id: (problem(file, item, failed),) for item in failed}

    def problem(file: File, item: Item, failed: list[Item]) -> Problem:
        wanted = [each for each in failed if _is_wanted(file.settings, each.id)]
        shown = [each for each in wanted if when or is_published(file, each.id)]
        named = [item] if file.is_scored else [each for each in failed[failed.index(item) :] if each in shown]
        fixes = tuple(fix for each in named if each.fixes for fix in each.fixes(file))
        # With the whole checklist on, one of these would report, and a baseline may know the hint by its ID.
        unshown = tuple(each.id for each in wanted[:1] if each not in shown and each is not item)
        labels = [each.label for each in named or [item]]
        return Problem(file.doc.head, message.format(_first_few(labels)), fixes, also=unshown)

    def check_for(item_id: str) -> Check:
        def check(file: File) -> tuple[Problem, ...]:
            found = problems(file).get(item_id)
            if found is None:
                raise NotAssessedError
            return found

        return check

    return tuple(
        Rule(
            item.id,
            item.name,
            check_for(item.id),
            kinds={kind},
            severity="hint",
            summary=item.summary,
            rationale=item.rationale,
            remedy=item.remedy,
            provenance=PROVENANCE,
            bad=item.bad,
            good=item.good,
            fix="unsafe" if item.fixes else None,
            applies=item.applies or (is_full_document if kind is Kind.COMMAND else None),
            when=when or template_item(item.id),
            absorbs=tuple(later.id for later in items[index + 1 :]),
            thresholds=item.thresholds,
        )
        for index, item in enumerate(items)
    )


def _is_wanted(settings: Settings, rule_id: str) -> bool:
    """A shared hint must neither name nor fix an item that the user has left out."""
    if rule_id in settings.ignore:
        return False
    return rule_id in settings.select if settings.select is not None else settings.rules.get(rule_id) != "off"


def _first_few(labels: list[str]) -> str:
    if len(labels) > _MOST_NAMED:
        labels = [*labels[: _MOST_NAMED - 1], f"{len(labels) - _MOST_NAMED + 1} more items"]
    return listed(labels, "or")


def examples(path: str, text: str, addition: str) -> tuple[Example, Example]:
    """A bad and a good example: `text` with its marked title, and the same with `addition` after it."""
    return Example({path: text}), Example({path: f"{unmarked(text)}\n{addition}\n"})
