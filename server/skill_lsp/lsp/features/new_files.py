"""Making a new skill, command, agent, rule or plugin."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from skill_lsp.hosts.registry import modelled_hosts
from skill_lsp.hosts.starters import GAP
from skill_lsp.ide.new_files import KINDS, new_file
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.model import paths
from skill_lsp.model.errors import UsageError
from skill_lsp.model.text import Span
from skill_lsp.project.creating import create

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature("skill-lsp/new")
    async def new(params: Any) -> dict[str, Any]:
        uri, word, name, host = (
            str(getattr(params, key, "") or "") for key in ("uri", "kind", "name", "host")
        )
        if not (place := server.place(uri)):
            raise RefusalError("Open a folder first.")
        if word not in KINDS:
            raise RefusalError(f"Choose what to make from {', '.join(KINDS)}.")
        if host and host not in modelled_hosts():
            raise RefusalError(f"Choose a host from {', '.join(modelled_hosts())}.")
        root = place.root
        await server.look_at_disk(root)
        folder = place.path if place.view.is_folder(place.path) else paths.parent(place.path)
        try:
            made = new_file(place.view, folder, word, name, modelled_hosts().get(host))
            create(root.project, made)
        except UsageError as error:
            raise RefusalError(str(error)) from error
        await server.look_at_disk(root)
        first_gap = re.search(GAP, made.text)
        selection = root.range(made.path, Span(*first_gap.span()) if first_gap else Span(0, 0))
        return {"uri": root.uri(made.path), "selection": selection}
