"""What the scenario rules' declarations share: their source, and a small scenario to vary."""

from __future__ import annotations

from skill_lsp.model.findings import Severity
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.scenario.components import is_scored
from skill_lsp.packs.scenario.files import SCENARIO_KIND
from skill_lsp.rules.api import Check, Example, Rule

PROVENANCE = "Whiteport Design Studio's scenario checklist"

PATH = "C-UX-Scenarios/01-flour/01-flour.md"
TITLE = "01: Petra Restocks Flour"
SCENARIO = f"""# {TITLE}
## Transaction (Q1)
Repeat last week's flour order.
## User & Situation (Q3)
**Persona:** Petra the Planner
**Situation:** She has opened the last sack.
## Driving Forces (Q4)
**Hope:** Flour at the door by five.
**Worry:** Empty shelves on Saturday.
## Device & Starting Point (Q5 + Q6)
On her phone, from the mill's reminder.
## Best Outcome (Q7)
**User Success:** Ordered within a minute.
**Business Success:** One order taken without a call.
## Shortest Path (Q8)
1. **Last order** — taps Repeat
2. **Receipt** — sees the delivery time ✓
## Trigger Map Connections
She wants a quick order and fears a late van. Serves Objective 1.
"""
TRIGGER_MAP = {
    "B-Trigger-Map/trigger-map.md": """# Trigger Map
## Business Objectives
### Objective 1: Take half of all orders online
## Target Groups (Prioritized)
### 1. Petra the Planner
### 2. Dario the Driver
"""
}


def varied(*changes: tuple[str, str], with_map: bool = False) -> Example:
    text = SCENARIO
    for old, new in changes:
        text = text.replace(old, new)
    return Example({PATH: text, **(TRIGGER_MAP if with_map else {})})


def item(
    id: str,
    name: str,
    check: Check | None,
    *,
    summary: str,
    rationale: str,
    remedy: str,
    bad: Example,
    absorbs: tuple[str, ...] = (),
    thresholds: tuple[Threshold, ...] = (),
) -> Rule:
    """One item of the checklist. Without a check it is a review item."""
    severity: Severity = "warning" if id.startswith(("SC-1", "SC-3")) else "info"
    return Rule(
        id, name, check, {SCENARIO_KIND}, severity, summary, rationale, remedy, PROVENANCE, bad,
        good=Example({**bad.files, PATH: SCENARIO}), applies=is_scored, absorbs=absorbs, thresholds=thresholds,
        review=check is None,
    )  # fmt: skip
