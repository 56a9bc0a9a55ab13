"""The Agent Skills specification, and the folder `.agents/` that its hosts share."""

from __future__ import annotations

from skill_lsp.hosts.api import Consequence, Host, usual_collections
from skill_lsp.hosts.frontmatter import COMPATIBILITY, LICENSE, METADATA, Schema
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.schema.shape import SCALAR, SCALAR_OR_LIST, Shape
from skill_lsp.syntax.data.nodes import Node

SPECIFIED_SKILL = Schema(
    "Agent Skills",
    "skill",
    "The Agent Skills specification",
    "2026-08-22",
    {
        "name": Shape(
            SCALAR,
            "The folder's name: up to 64 lower-case letters, digits and single hyphens.",
            required=True,
        ),
        "description": Shape(
            SCALAR, "Tells the model when to use it, in up to 1,024 characters.", required=True
        ),
        "license": LICENSE,
        "compatibility": COMPATIBILITY,
        "metadata": METADATA,
        "allowed-tools": Shape(
            SCALAR_OR_LIST, "Approves these tools in advance, where the host supports it."
        ),
    },
    is_complete=False,  # Each host adds fields of its own.
)


class SpecificationHost(Host):
    """One whose skills follow the specification."""

    locations = usual_collections({Kind.SKILL: SPECIFIED_SKILL})
    enforces_skill_specification = True
    skips_nameless_skills = True

    def without_frontmatter(self, role: Role) -> Consequence:
        if role.kind is not Kind.SKILL:
            return super().without_frontmatter(role)
        return Consequence("error", "a host that follows the Agent Skills specification rejects the skill")

    def without_field(self, role: Role, fields: Node, name: str) -> Consequence | None:
        if role.kind is not Kind.SKILL:
            return super().without_field(role, fields, name)
        if name == "name" and not self.skips_nameless_skills:
            return Consequence("warning", "it breaks the Agent Skills specification")
        return Consequence("error", "a host that follows the Agent Skills specification skips it")


class SharedFolder(SpecificationHost):
    id = "agent-skills"
    name = "Agent Skills"
    folders = (".agents",)


HOSTS = (SharedFolder(),)
