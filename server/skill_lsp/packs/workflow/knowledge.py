"""Domain knowledge and the markers that cite it: DK1 to DK7."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.spelling import is_typo
from skill_lsp.packs.workflow.declaring import workflow_rule
from skill_lsp.packs.workflow.files import KNOWLEDGE_KIND, OUTPUT_KIND, STATE_KIND, knowledge_path, path_in
from skill_lsp.packs.workflow.markers import citable_ids, citations_in, entries_of
from skill_lsp.packs.workflow.progress import (
    is_lost,
    last_done,
    readable_state,
    this_state,
    whole_number,
)
from skill_lsp.packs.workflow.records import sound_document, this_output
from skill_lsp.packs.workflow.samples import KNOWLEDGE, PLAN, STATE, edited, marked, sample
from skill_lsp.packs.workflow.shapes import expect, first_line, is_given, one_of
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.messages import did_you_mean, listed
from skill_lsp.schema.shape import LIST, MAP, STRING, Shape, ValueType
from skill_lsp.syntax.data.nodes import Node

_GOOD = sample(KNOWLEDGE, STATE)
_CITING = sample(PLAN, KNOWLEDGE, STATE)
_AMOUNT = r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?"
_ID = ValueType(
    "string",
    "a lower-case letter, then lower-case letters, digits, _ or -",
    lambda node: bool(re.fullmatch("[a-z][a-z0-9_-]*", node.text)),
)


def _is_concerned(file: File) -> bool:
    """Whether a file is the knowledge, names it or cites it."""
    if file.kind is OUTPUT_KIND:
        return bool(citations_in(file.doc))
    return file.kind is KNOWLEDGE_KIND or "domain_knowledge" in file.text


@workflow_rule(
    "DK1",
    "unreadable-knowledge",
    "knowledge state output",
    only=_is_concerned,
    summary="The domain knowledge file is named or cited but missing, or does not parse as a map.",
    rationale="No `[dks:id]` marker can be followed without it.",
    remedy="Create `domain-knowledge.yaml` in the project's root, or mend its syntax.",
    bad=marked(sample(PLAN, STATE), "[dks:apple]"),
    good=_CITING,
)
def unreadable_knowledge(file: File) -> Iterator[Problem]:
    if file.kind is STATE_KIND:
        state = this_state(file)
        named, built = (
            state.fields.get("domain_knowledge", "file"),
            state.fields.get("domain_knowledge", "built_at_step"),
        )
        path, step = path_in(state.project, named), whole_number(built)
        if named and path and step is not None and step <= last_done(state) and is_lost(file.view, path):
            yield Problem(named.inner, f"Step {step} built {named.text}, but it does not exist.")
    elif file.kind is OUTPUT_KIND:
        state = readable_state(file.view, this_output(file).project)
        if is_lost(file.view, path := knowledge_path(file.view, state.project)):
            yield Problem(citations_in(file.doc)[0].span, f"This marker cites {path}, which does not exist.")


def _required(file: File, holder: Node, noun: str, *keys: str) -> Iterator[Problem]:
    if missing := [key for key in keys if not is_given(holder.get(key))]:
        yield Problem(first_line(file, holder), f"This {noun} has no {listed(missing, 'or')}.")


def _list_shape(file: File, key: str, has_unique_ids: bool) -> Iterator[Problem]:
    root = file.doc.data.root
    yield from expect(file, root, **{key: Shape(LIST)})
    members = root.get(key)
    seen = set()
    for item in members.items if members else ():
        if item.type != "map":
            yield Problem(first_line(file, item), f"Each of {key} must be a map.")
        elif has_unique_ids and (node := item.get("id")) and is_given(node):
            if node.text in seen:
                yield Problem(node.inner, f"The ID {node.text} is already taken.")
            seen.add(node.text)


@workflow_rule(
    "DK2",
    "knowledge-metadata",
    "knowledge",
    summary="The knowledge file's `metadata` lacks `domain` or `schema_version`.",
    rationale="They say what the file describes and which shape its readers should expect.",
    remedy="Add both under `metadata`.",
    bad=edited(_GOOD, '  schema_version: "1.0"\n', "", "metadata", "«metadata»"),
    good=_GOOD,
)
def knowledge_metadata(file: File) -> Iterator[Problem]:
    root = file.doc.data.root
    if missing := [key for key in ("domain", "schema_version") if not is_given(root.get("metadata", key))]:
        pair = root.pair("metadata")
        yield Problem(pair[0].span if pair else file.doc.head, f"metadata has no {listed(missing, 'or')}.")


@workflow_rule(
    "DK3",
    "knowledge-entity",
    "knowledge",
    summary="An entity lacks a well-formed, unique `id` or a `type`, or its `attributes` are not a map.",
    rationale="Relations and markers find an entity by its ID.",
    remedy="Give each entity its own lower-case ID and a type.",
    bad=edited(_GOOD, "relations:", "  - {id: «pear», type: shrub}\nrelations:"),
    good=_GOOD,
)
def knowledge_entity(file: File) -> Iterator[Problem]:
    if not is_given(file.doc.data.root.get("entities")):
        yield Problem(file.doc.head, "The knowledge file has no entities.")
    yield from _list_shape(file, "entities", has_unique_ids=True)
    for entity in entries_of(file.doc.data.root, "entities"):
        yield from _required(file, entity, "entity", "id", "type")
        yield from expect(file, entity, id=Shape(_ID), type=Shape(STRING), attributes=Shape(MAP))


def _entity_ids(root: Node) -> set[str] | None:
    """None while DK3 has a fault to report that hides an ID."""
    entities = root.get("entities")
    ids = {item.string("id") for item in entities.items} if entities and entities.type == "list" else {""}
    return None if "" in ids else ids


@workflow_rule(
    "DK4",
    "knowledge-relation",
    "knowledge",
    summary="A relation lacks a unique `id`, joins something that is no entity, or has an unknown `confidence`.",
    rationale="A relation to nothing lends an output a support that does not exist.",
    remedy="Use entity IDs for `subject` and `object`, and `high`, `medium` or `low` for `confidence`.",
    bad=edited(_GOOD, "object: pear", "object: «plum»"),
    good=_GOOD,
)
def knowledge_relation(file: File) -> Iterator[Problem]:
    root = file.doc.data.root
    ids = _entity_ids(root)
    yield from _list_shape(file, "relations", has_unique_ids=True)
    for relation in entries_of(root, "relations"):
        yield from _required(file, relation, "relation", "id", "subject", "object")
        yield from expect(file, relation, confidence=one_of("high", "medium", "low"))
        for end in (relation.get("subject"), relation.get("object")):
            if end and end.text and is_given(end) and ids is not None and end.text not in ids:
                yield Problem(end.inner, f"No entity has the ID {end.text}.")


@workflow_rule(
    "DK5",
    "knowledge-constraint",
    "knowledge",
    summary="A constraint lacks its `id`, `description` or `check`.",
    rationale="A constraint that cannot be named, read or tested holds nothing back.",
    remedy="Give it all three.",
    bad=edited(
        _GOOD, "{id: land, description: The trees fit the land, check: sum(share) <= 100}", "«{id: land}»"
    ),
    good=_GOOD,
)
def knowledge_constraint(file: File) -> Iterator[Problem]:
    yield from _list_shape(file, "constraints", has_unique_ids=False)
    for constraint in entries_of(file.doc.data.root, "constraints"):
        yield from _required(file, constraint, "constraint", "id", "description", "check")


@workflow_rule(
    "DK6",
    "unknown-knowledge-id",
    "output",
    only=_is_concerned,
    summary="A `[dks:id]` marker names no entity or relation.",
    rationale="The claim looks grounded in the domain knowledge, and is not.",
    remedy="Correct the ID, or add the entity.",
    bad=edited(_CITING, "dks:apple", "dks:«aple»"),
    good=_CITING,
)
def unknown_knowledge_id(file: File) -> Iterator[Problem]:
    path = knowledge_path(file.view, this_output(file).project)
    if _entity_ids(sound_document(file.view, path).data.root) is None:
        raise NotAssessedError
    ids = citable_ids(file.view, path)
    for citation in citations_in(file.doc):
        if citation.id.lower() not in ids:
            close = next((known for known in ids if is_typo(citation.id.lower(), known)), None)
            hint = did_you_mean(close)
            yield Problem(citation.id_span, f"{path} has no entity or relation {citation.id}.{hint}")


@workflow_rule(
    "DK7",
    "broken-constraint",
    "knowledge",
    summary="A constraint of the form `sum(field) <= number` does not hold over the entities.",
    rationale="The knowledge contradicts itself, and so will the outputs that rest on it.",
    remedy="Correct the attributes or the limit.",
    bad=marked(edited(_GOOD, "40%", "55%"), "sum(share) <= 100"),
    good=_GOOD,
)
def broken_constraint(file: File) -> Iterator[Problem]:
    root = file.doc.data.root
    totals: dict[str, float] = {}
    for entity in entries_of(root, "entities"):
        attributes = entity.get("attributes")
        for name, value in {
            key.text: value for key, value in (attributes.pairs if attributes else ())
        }.items():
            if re.fullmatch(_AMOUNT, amount := _bare(value.text)):
                totals[name] = totals.get(name, 0) + float(amount)
    for constraint in entries_of(root, "constraints"):
        check = constraint.get("check")
        match = re.fullmatch(rf"sum\(([\w-]+)\)<=({_AMOUNT})", _bare(check.text)) if check else None
        # Rounded, or 33.3 + 33.3 + 33.4 could exceed 100.
        if check and match and (total := round(totals.get(match[1], 0), 6)) > float(match[2]):
            yield Problem(
                first_line(file, check), f"The entities' {match[1]} adds up to {total:.15g}, over {match[2]}."
            )


def _bare(text: str) -> str:
    return re.sub(r"[%$\s]|(?<=[0-9]),(?=[0-9]{3}\b)", "", text)
