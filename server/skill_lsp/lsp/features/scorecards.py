"""A file's scorecard, for the page that its code lens opens."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from skill_lsp.engine.checking import active_rules, run_rules
from skill_lsp.engine.scoring import score_file, scorecard_text
from skill_lsp.ide.scorecard_page import scorecard_page
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.pages import page_as_json
from skill_lsp.lsp.root import Place
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.model.quoting import one_line
from skill_lsp.rules.api import File

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature("skill-lsp/scorecard")
    async def scorecard(params: Any) -> dict[str, Any]:
        uri = str(getattr(params, "uri", ""))
        if not (place := await server.indexed_file(uri)):
            raise RefusalError("Only a file of an open workspace can be scored.")
        return await place.root.followed(Topic("scorecard", uri), lambda _: _page(place))


def _page(place: Place) -> dict[str, Any]:
    if not (card := score_file(place.view, place.path)):
        raise RefusalError(one_line(f"{place.path} has no scorecard: no pack that is on scores such a file."))
    file = File(place.view, place.path, is_scored=True)
    outcomes = list(run_rules(file, active_rules(file)))
    return page_as_json(place.root, scorecard_page(file, scorecard_text(place.path, card), outcomes))
