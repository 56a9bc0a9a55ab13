"""What a host loads from a folder, and who reads a file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from skill_lsp.db.view import View
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.registry import modelled_hosts
from skill_lsp.ide.context import plan_page, readers_page, starting_folder
from skill_lsp.loading.as_json import plan_as_json
from skill_lsp.loading.hosts_in_use import hosts_to_show
from skill_lsp.loading.plan import LoadPlan, load_plan
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.pages import page_as_json
from skill_lsp.lsp.root import Place
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.model.quoting import one_line

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature("skill-lsp/readers")
    async def readers(params: Any) -> dict[str, Any]:
        uri = str(getattr(params, "uri", ""))
        if not (place := await server.indexed_file(uri)):
            raise RefusalError("Only a file of an open workspace has readers.")
        return await place.root.followed(Topic("readers", uri), lambda _: _readers(place))

    @server.feature("skill-lsp/hosts")
    async def hosts(params: Any) -> list[dict[str, Any]]:
        place = await _place(server, params)
        in_use = await place.root.work_out(lambda: hosts_to_show(place.view))
        ordered = sorted(modelled_hosts().values(), key=lambda host: host not in in_use)
        return [{"id": host.id, "name": host.name, "inUse": host in in_use} for host in ordered]

    @server.feature("skill-lsp/context")
    async def context(params: Any) -> dict[str, Any]:
        place, wanted = await _place(server, params), getattr(params, "host", None)

        def make_plan(view: View) -> LoadPlan:
            return load_plan(view, _host(view, wanted), starting_folder(view, place.path))

        plan = await place.root.followed(Topic("context"), make_plan)
        if getattr(params, "format", None) == "text":
            return page_as_json(place.root, plan_page(plan))
        return _plan_as_json(place, plan)


async def _place(server: Server, params: Any) -> Place:
    """Without a URI, the first workspace folder."""
    first_folders = (root.uri(folder) for root in server.roots for folder in root.shown_folders)
    uri = getattr(params, "uri", None) or next(first_folders, "")
    if not (place := await server.indexed_file(str(uri))):
        raise RefusalError("Open a file or folder of a workspace to see what loads there.")
    return place


def _host(view: View, wanted: object) -> Host:
    if not wanted:
        return hosts_to_show(view)[0]
    if host := modelled_hosts().get(str(wanted)):
        return host
    raise RefusalError(one_line(f'"{wanted}" is no host. Choose from {", ".join(modelled_hosts())}.'))


def _readers(place: Place) -> dict[str, Any]:
    if not place.view.is_file(place.path):
        raise RefusalError(one_line(f"{place.path or '.'} is no file."))
    return page_as_json(place.root, readers_page(place.view, place.path))


def _plan_as_json(place: Place, plan: LoadPlan) -> dict[str, Any]:
    """What the command line prints, with what a view needs besides."""
    result = plan_as_json(plan)
    for entry, data in zip(plan.entries, result["entries"], strict=True):
        data["uri"] = place.root.uri(entry.path)
        data |= {key: one_line(data[key]) for key in ("path", "importer", "through") if key in data}
    return result | {"hostName": plan.host.name, "folder": one_line(result["folder"])}
