"""An agent that is told to invoke a skill, and has no means to."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.index.roles import role_of
from skill_lsp.model.edits import Fix, insert
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.core.field_text import listed_names
from skill_lsp.packs.core.samples import AGENT, AGENT_DOCS, DESCRIPTION, INSTALLED_SKILL, with_fields
from skill_lsp.resolve.name_resolver import find_name
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.wording import is_negated
from skill_lsp.syntax.data.nodes import Node

_SKILL_TOOL = "Skill"
_SKILLS_FOLDER = r"\bskills/(?:[`\s<\[{*]|$)"
_LOOK_BEHIND = 80
# An order to the agent itself: the verb starts its clause, so "the user can run" and "to use" are none.
_ORDER = r"""(?x)
    (?: ^ | [.,:;*-]\ + | \*\* | \b(?:then|first|always|must|and)\ )
    (?:invoke|use|call|load|activate|run)\ (?:the\ )?[`*"]*$
"""


def _agent(tools: str) -> dict[str, str]:
    text = with_fields("name: counter", DESCRIPTION, tools, body="Invoke the `notes` skill first.")
    return {AGENT: text, INSTALLED_SKILL: with_fields(DESCRIPTION)}


@rule(
    "LD-17",
    "skill-out-of-reach",
    kinds={Kind.AGENT},
    severity="warning",
    fix="unsafe",
    applies=lambda file: file.host.preloads_skills and file.role.is_loaded,
    summary="An agent is told to invoke a skill, but its `tools` leave out `Skill` and it does not preload that skill.",
    rationale="It gets no listing of skills and cannot invoke one, so it works without those instructions.",
    remedy="Add `Skill` to `tools`, or name the skill in `skills`.",
    provenance=AGENT_DOCS,
    bad=Example(_agent("«tools»: Read, Grep"), fixed=_agent("tools: Read, Grep, Skill")),
    good=Example(_agent("tools: Read, Grep, Skill")),
)
def skill_out_of_reach(file: File) -> Iterator[Problem]:
    if not (pair := file.doc.fields.pair("tools")):
        return
    key, tools = pair
    names = dict(listed_names(file.text, tools))
    if not names or _SKILL_TOOL in names or any(node.text == "*" for node in tools.scalars()):
        return
    preloaded = _preloaded(file)
    for found in file.references:
        target, span = found.resolution.target, found.reference.span
        if target and target not in preloaded and _is_told_to_invoke(file, found):
            line = file.doc.lines.line_of(span.start) + 1
            message = (
                f"Line {line} tells this agent to use the skill {found.reference.target}, "
                f"but without {_SKILL_TOOL} among its tools it cannot invoke one."
            )
            related = Related(file.path, file.doc.lines.range(span), "The skill is named here")
            yield Problem(key.span, message, _add_skill_tool(file, tools), related=(related,))
            return


def _preloaded(file: File) -> set[str]:
    skills = file.doc.fields.get("skills")
    written = listed_names(file.text, skills) if skills else ()
    return {found.path for name, _ in written if (found := find_name(file.view, file.role, name, "skill"))}


def _is_told_to_invoke(file: File, found: Resolved) -> bool:
    reference, target = found.reference, found.resolution.target or ""
    start = reference.span.start
    if reference.form not in ("skill", "the skill") or start < file.doc.body_start:
        return False
    # An agent that is given the skill's path, or the folder of the skills, can read it.
    places = (f"skills/{reference.target}/", f"{reference.target}/SKILL.md")
    is_given_its_place = any(place in file.text for place in places) or re.search(_SKILLS_FOLDER, file.text)
    if role_of(file.view, target).kind is not Kind.SKILL or is_given_its_place:
        return False
    before = file.text[max(file.doc.lines.line_at(start).start, start - _LOOK_BEHIND) : start].lower()
    is_quoted = before.rstrip('`*"').count('"') % 2 == 1  # It is what the agent is to tell the user.
    return bool(re.search(_ORDER, before)) and not is_quoted and not is_negated(file.doc, reference.span)


def _add_skill_tool(file: File, tools: Node) -> tuple[Fix, ...]:
    refused = file.doc.fields.get("disallowedTools")
    if refused and _SKILL_TOOL in dict(listed_names(file.text, refused)):
        return ()
    last = list(tools.scalars())[-1]
    lead = Span(file.doc.lines.line_at(last.span.start).start, last.span.start).of(file.text)
    if tools.type == "list" and lead.strip() == "-":
        edit = insert(file.doc.lines.line_at(last.span.end).end, f"\n{lead}{_SKILL_TOOL}")
    elif tools.type == "list":
        edit = insert(last.span.end, f", {_SKILL_TOOL}")
    elif "\n" not in tools.span.of(file.text) and not last.text.endswith(","):
        separator = " " if " " in last.text and "," not in last.text and "(" not in last.text else ", "
        edit = insert(last.inner.end, separator + _SKILL_TOOL)
    else:
        return ()
    return (Fix(f"Add {_SKILL_TOOL} to tools", (edit,)),)
