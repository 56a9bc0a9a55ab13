"""Delegation: a line that tells the agent to run a load command, and which files have one."""

from __future__ import annotations

import re

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.index.roles import role_of
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.api import File
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference

CONSUMERS = FactTable[bool]("gradient-consumers", LINK_UP)
"""By load command: the files that delegate to it."""

_LOAD_NAME = r"(?i)(?:^|[:_-])(?:load|carregar?)(?:$|[:_-])"
_ORDER = (
    r"\b(?:execute|run|invoke|call|executa|executar|rode|rodar|invoque|invocar|chame|chamar"
    r"|use(?= (?:the|o) )|load\b[^.]{0,60}\b(?:with|via|using|by running))"
    r"(?: (?:first|primeiro|the|o|os|slash|commands?|comandos?))*[ :`*\"']*"
    r"(?:/[\w:-]+[`*\"']*(?:,| and| e|, and| then|, then) [`*\"']*)*$"
)
_NOT_AN_ORDER = (
    r"\b(?:never|not|don['’]t|avoid|não|nunca|e\.g\.|users? (?:can|may|will)|to be)\W+(?:\w+\W+)?$"
)


def delegations(document: Document) -> list[Reference]:
    """As in "Run /tidy:load-naming" and "Execute o command /tidy:load-naming"."""
    found = []
    for reference in document.references:
        is_live = reference.form == "slash" and reference.zone in ("prose", "code")
        if not is_live or not re.search(_LOAD_NAME, reference.target):
            continue
        start = reference.span.start
        before = document.text[max(document.block_at(start).start, start - 200) : start]
        before = re.sub(r"\s+", " ", before.lower())
        if (order := re.search(_ORDER, before)) and not re.search(_NOT_AN_ORDER, before[: order.start()]):
            found.append(reference)
    return found


def delegated_commands(file: File) -> list[tuple[Reference, str]]:
    """The delegations to this workspace's own commands, each with the command's path."""
    if not (orders := set(delegations(file.doc))):
        return []
    return [
        (reference, resolution.target)
        for reference, resolution in file.references
        if reference in orders
        and resolution.target != file.path
        and resolution.target
        and role_of(file.view, resolution.target).kind is Kind.COMMAND
    ]


def consumer_facts(file: File) -> Facts:
    return CONSUMERS.entries((command for _, command in delegated_commands(file)), True)
