"""Gemini CLI. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from skill_lsp.hosts.api import Host, Location, Where, usual_collections
from skill_lsp.model.kinds import Kind


class Gemini(Host):
    id = "gemini"
    name = "Gemini CLI"
    folders = (".gemini",)
    locations = (Location(Where.FILE, "GEMINI.md", Kind.MEMORY), *usual_collections())
    hop_limit = 5
    escapes_spaces = False


HOSTS = (Gemini(),)
