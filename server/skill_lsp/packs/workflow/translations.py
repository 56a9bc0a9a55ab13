"""Translations of outputs: T1 to T8, and WF-04 for their order after the review."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count
from skill_lsp.packs.workflow.declaring import declare, fatal_fault_rule, workflow_rule
from skill_lsp.packs.workflow.files import translation_of
from skill_lsp.packs.workflow.plan import plan_of
from skill_lsp.packs.workflow.progress import is_lost, last_done, readable_state, this_state
from skill_lsp.packs.workflow.records import OUTPUT_BYTES, sound_document, this_output
from skill_lsp.packs.workflow.review import verdict_of
from skill_lsp.packs.workflow.samples import (
    KOREAN,
    PLAN,
    REVIEW,
    STATE,
    SURVEY,
    TEXTS,
    cut,
    edited,
    marked,
    rewritten,
    sample,
)  # fmt: skip
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.syntax.document import Document

HEADING_SHARE = Threshold(
    "workflow-translation-headings", 0.2, "the share by which the counts of headings may differ"
)

_GOOD = sample(KOREAN, SURVEY, STATE)
_KEY = ("    step-2:", f"    step-1-ko: {KOREAN}\n    step-2:")
_RECORDED = edited(sample(STATE, SURVEY, KOREAN, PLAN), *_KEY)
_GLOSSARY = "translations/glossary.yaml"


@workflow_rule(
    "T1",
    "missing-translation",
    "state",
    summary="A finished step's translation is recorded or asked for, and does not exist.",
    rationale="Its readers are left without that step's result.",
    remedy="Translate the output to a `.ko.md` beside it, and record that as `step-N-ko`.",
    bad=marked(edited(sample(STATE, SURVEY, PLAN), *_KEY), KOREAN),
    good=_RECORDED,
)
def missing_translation(file: File) -> Iterator[Problem]:
    view, state = file.view, this_state(file)
    done = last_done(state)
    finished = [entry for entry in state.outputs if entry.step <= done and entry.path]
    for entry in finished:
        if entry.is_translation and entry.path and is_lost(view, entry.path):
            yield Problem(entry.value.inner, f"The translation {entry.value.text} does not exist.")
    try:
        plan = plan_of(view, state.project)
    except NotAssessedError:
        return
    for entry in finished if plan else ():
        if entry.suffix or not (
            plan and plan.assigns(entry.step, "translation") and view.is_file(entry.path or "")
        ):
            continue
        is_recorded = any(other.is_translation and other.path for other in state.by_step[entry.step].values())
        if not is_recorded and not translation_of(view, state, entry):
            yield Problem(
                entry.key.span,
                f"The workflow asks for a translation of step {entry.step}, and there is none.",
            )


small_translation = fatal_fault_rule(
    "T2",
    "small-translation",
    "translation",
    thresholds=(OUTPUT_BYTES,),
    summary="A translation has fewer than 100 bytes.",
    rationale="Its source is at least that long, so the translation was cut short.",
    remedy="Translate the output again.",
    bad=rewritten(_GOOD, "«# 조사»\n"),
    good=_GOOD,
)


@workflow_rule(
    "T3",
    "translation-without-source",
    "state",
    summary="A translation is recorded for a finished step whose own output is not there.",
    rationale="Later steps read the English output, and nothing can show that the translation is faithful.",
    remedy="Record the source as `step-N`, and restore the file if it is gone.",
    bad=marked(edited(_RECORDED, f"    step-1: {SURVEY}\n", ""), "step-1-ko"),
    good=_RECORDED,
)
def translation_without_source(file: File) -> Iterator[Problem]:
    state = this_state(file)
    done = last_done(state)
    for entry in state.outputs:
        if entry.suffix != "ko" or not entry.path or entry.step > done:
            continue
        source = state.output(entry.step)
        if all(other.is_translation for other in state.by_step[entry.step].values()):
            yield Problem(
                entry.key.span, f"Step {entry.step} has a translation, but outputs has no step-{entry.step}."
            )
        elif source and source.path and is_lost(file.view, source.path):
            yield Problem(
                source.value.inner, f"{source.value.text} has a translation, but does not exist itself."
            )


@workflow_rule(
    "T4",
    "translation-name",
    "state",
    summary="A recorded translation's name does not end in `.ko.md`.",
    rationale="That ending is how people and scripts tell a translation from its source.",
    remedy="Rename the file, and record the new name.",
    bad=edited(
        sample(STATE, plus={"research/korean.md": TEXTS[KOREAN]}), *_KEY, KOREAN, "«research/korean.md»"
    ),
    good=_RECORDED,
)
def translation_name(file: File) -> Iterator[Problem]:
    for entry in this_state(file).outputs:
        if (
            entry.is_translation
            and entry.path
            and not entry.path.endswith(".ko.md")
            and file.view.is_file(entry.path)
        ):
            yield Problem(entry.value.inner, "A translation's name must end in .ko.md.")


blank_translation = fatal_fault_rule(
    "T5",
    "blank-translation",
    "translation",
    summary="A translation is blank.",
    rationale="The file's presence suggests that the step was translated.",
    remedy="Translate the output again.",
    bad=rewritten(_GOOD, "«»\n"),
    good=_GOOD,
)


def _source(file: File) -> tuple[str, Document]:
    output = this_output(file)
    source = readable_state(file.view, output.project).output(output.step, output.suffix)
    if not source or not source.path:
        raise NotAssessedError
    return source.value.text, sound_document(file.view, source.path)


@workflow_rule(
    "T6",
    "translation-headings",
    "translation",
    absorbs=("WF-T7",),
    thresholds=(HEADING_SHARE,),
    summary="A translation's count of headings differs from its source's by more than a fifth, and by more than one.",
    rationale="Whole sections were probably dropped or summarised.",
    remedy="Translate every section under a heading of its own.",
    bad=cut(_GOOD, "## 토양\n", "## 물\n"),
    good=_GOOD,
)
def translation_headings(file: File) -> Iterator[Problem]:
    name, source = _source(file)
    here, there = len(file.doc.headings), len(source.headings)
    if there and abs(here - there) > max(1, int(there * file.limit(HEADING_SHARE))):
        yield Problem(
            file.doc.head, f"This translation has {count(here, 'heading')}, and {name} has {there}."
        )


@workflow_rule(
    "T7",
    "translation-code-blocks",
    "translation",
    summary="A translation has more or fewer fenced code blocks than its source.",
    rationale="Code is carried over untranslated, so each block should still be there.",
    remedy="Copy each code block from the source.",
    bad=cut(_GOOD, "\n```text\n12 litres a minute\n```\n"),
    good=_GOOD,
)
def translation_code_blocks(file: File) -> Iterator[Problem]:
    name, source = _source(file)
    here, there = (sum(bool(fence.marker) for fence in document.fences) for document in (file.doc, source))
    if there and here != there:
        yield Problem(
            file.doc.head, f"This translation has {count(here, 'code block')}, and {name} has {there}."
        )


stale_glossary = declare(
    "T8",
    "stale-glossary",
    "translation",
    None,
    review=True,
    summary="Was the glossary brought up to date with this translation?",
    rationale="Later translations take their terms from it. Upstream compares file times, which say nothing after a clone.",
    remedy="Add this translation's new terms to `translations/glossary.yaml`.",
    bad=sample(KOREAN, SURVEY, STATE, plus={_GLOSSARY: "clay: 점토\n"}),
    good=sample(KOREAN, SURVEY, STATE, plus={_GLOSSARY: "clay: 점토\nloam: 양토\n"}),
)


@workflow_rule(
    "04",
    "translated-after-failed-review",
    "translation",
    summary="A translation exists while its step's review verdict is FAIL.",
    rationale="The source is about to be reworked, so this is a translation of a rejected text.",
    remedy="Rework the output until its review passes, then translate it again.",
    bad=cut(sample(KOREAN, SURVEY, STATE, plus={REVIEW: TEXTS[REVIEW].replace("PASS", "FAIL")})),
    good=sample(KOREAN, SURVEY, STATE, REVIEW),
)
def translated_after_failed_review(file: File) -> Iterator[Problem]:
    output = this_output(file)
    path = paths.child(output.project, f"review-logs/step-{output.step}-review.md")
    review = sound_document(file.view, path)
    if not (verdict := verdict_of(review)):
        raise NotAssessedError
    if verdict[0] == "fail":
        related = Related(path, review.lines.range(verdict[1].text_span), "The review's verdict.")
        yield Problem(
            file.doc.head, f"Step {output.step} is translated, but its review failed.", related=(related,)
        )
