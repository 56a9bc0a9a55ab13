"""One small project, two steps into its run, that the rules' examples vary."""

from __future__ import annotations

from collections.abc import Mapping

from skill_lsp.rules.api import Example

STATE = ".claude/state.yaml"
WORKFLOW = "workflow.md"
SURVEY = "research/survey.md"
KOREAN = "research/survey.ko.md"
PLAN = "planning/plan.md"
VERIFICATION = "verification-logs/step-1-verify.md"
PACS = "pacs-logs/step-1-pacs.md"
REVIEW = "review-logs/step-1-review.md"
DIAGNOSIS = "diagnosis-logs/step-1-pacs-20260302-0910.md"
KNOWLEDGE = "domain-knowledge.yaml"

TEXTS = {
    STATE: """\
workflow:
  current_step: 3
  status: running
  outputs:
    step-1: research/survey.md
    step-2: planning/plan.md
""",
    WORKFLOW: """\
# Orchard plan

## Inherited DNA
**Constitutional Principles**: quality first, one state file, and the Coding Anchor Points.

**Inherited Patterns**:
| Component | Form |
|---|---|
| Stages | Three, in order |
| State | One file |
| Gates | After each step |

## Research
### 1. Survey the plots
- **Agent**: `@surveyor`
- **Verification**:
  - [ ] Every plot is listed
- **Task**: Measure each plot.
- **Output**: `research/survey.md`
- **Review**: `@reviewer`

## Planning
### 2. Plan the rows
- **Agent**: `@surveyor`
- **Task**: Choose the trees, citing the survey as `[trace:step-1:section]`.
- **Output**: `planning/plan.md`
- **Post-processing**: `python3 validate_traceability.py`

## Implementation
### 3. (human) Order the trees
- **Action**: Approve the order.
""",
    SURVEY: """\
# Survey

## Soil
The north plot is clay and the south plot is loam.

## Water
One well serves both plots.

```text
12 litres a minute
```
""",
    KOREAN: """\
# 조사

## 토양
북쪽 밭은 점토이고 남쪽 밭은 양토입니다.

## 물
우물 하나로 두 밭에 물을 댑니다.

```text
12 litres a minute
```
""",
    PLAN: """\
# Plan

Pears take the clay [trace:step-1:soil] and apples [dks:apple] the loam [trace:step-1:soil].
Both are watered from the one well [trace:step-1:water], on alternate days.
""",
    VERIFICATION: """\
# Verification of step 1

| # | Criterion | Status | Evidence |
|---|---|---|---|
| 1 | Every plot is listed | PASS | Both plots have a section |

## Result: PASS
""",
    PACS: """\
# pACS of step 1

## Pre-mortem
The well was measured on one day only.

## Scores
| Dimension | Score |
|---|---|
| F | 72 |
| C | 85 |
| L | 80 |

## Result: pACS = 72 → GREEN
""",
    REVIEW: """\
# Review of step 1

## Pre-mortem
The flow may drop in summer.

## Issues Found
| # | Severity | Problem |
|---|---|---|
| 1 | Warning | The flow has no date |

## Independent pACS
Reviewer pACS = 70
Generator pACS = 72
Delta = 2

## Verdict: PASS
""",
    DIAGNOSIS: """\
# Diagnosis of step 1

Gate: pacs

## H1: The flow was guessed
- Evidence: no reading is cited (source: Step 1)

## H2: A plot was left out

Selected Hypothesis: H1

## Action Plan
Measure the flow at the well.
""",
    KNOWLEDGE: """\
metadata:
  domain: orchard
  schema_version: "1.0"
entities:
  - {id: apple, type: tree, attributes: {share: 60%}}
  - {id: pear, type: tree, attributes: {share: 40%}}
relations:
  - {id: beside, subject: apple, object: pear, confidence: high}
constraints:
  - {id: land, description: The trees fit the land, check: sum(share) <= 100}
""",
}
AGENTS = {
    f".claude/agents/{name}.md": f"---\nname: {name}\ndescription: The orchard's {name}.\n---\n"
    for name in ("surveyor", "reviewer")
}


def sample(path: str, *beside: str, plus: Mapping[str, str] | None = None) -> Example:
    """Files of the project as they are, with any others in `plus`."""
    return Example({name: TEXTS[name] for name in (path, *beside)} | dict(plus or {}))


def edited(example: Example, *changes: str, fixed: str | None = None) -> Example:
    """With pairs of old and new text changed in the subject. `fixed` is the subject after the fix."""
    path, text = next(iter(example.files.items()))
    assert isinstance(text, str)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    return Example({**example.files, path: text}, None if fixed is None else {path: fixed})


def marked(example: Example, words: str) -> Example:
    return edited(example, words, f"«{words}»")


def rewritten(example: Example, text: str) -> Example:
    """With another text for the subject."""
    return Example({**example.files, next(iter(example.files)): text})


def cut(example: Example, *passages: str) -> Example:
    """With passages taken out of the subject, and its title marked."""
    title = str(next(iter(example.files.values()))).partition("\n")[0]
    return marked(edited(example, *(text for passage in passages for text in (passage, ""))), title)
