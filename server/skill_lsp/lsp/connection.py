"""The connection to the client, and what that client can do."""

from __future__ import annotations

import asyncio
import logging
import uuid
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skill_lsp import __version__
from skill_lsp.lsp.plain_text import plain_text
from skill_lsp.lsp.transport import Protocol
from skill_lsp.model.findings import SEVERITIES, Severity

LENS_REFRESH = "workspace.code_lens.refresh_support"
HINT_REFRESH = "workspace.inlay_hint.refresh_support"
LINK_REFRESH = "text_document.document_link.dynamic_registration"

_REFRESH_SECONDS = 0.3

logger = logging.getLogger(__name__)


class Connection(LanguageServer):
    def __init__(self, least_severity: Severity) -> None:
        super().__init__(
            "skill-lsp",
            __version__,
            text_document_sync_kind=types.TextDocumentSyncKind.Full,
            protocol_cls=Protocol,
        )
        self.client_watches = False
        self.shown_severities = SEVERITIES[: SEVERITIES.index(least_severity) + 1]
        self._refresh: asyncio.TimerHandle | None = None

    def client_can(self, capability: str) -> Any:
        value: Any = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def client_offers(self, extra: str) -> bool:
        """Whether the client declares one of our own capabilities, under `experimental["skill-lsp"]`."""
        experimental = self.client_can("experimental")
        own = experimental.get("skill-lsp") if isinstance(experimental, dict) else None
        return isinstance(own, dict) and own.get(extra) is True

    def markup(self, markdown: str, formats: str) -> types.MarkupContent:
        """`formats` is the capability that lists what the client can show there."""
        if types.MarkupKind.Markdown in (self.client_can(formats) or ()):
            return types.MarkupContent(types.MarkupKind.Markdown, markdown)
        return types.MarkupContent(types.MarkupKind.PlainText, plain_text(markdown))

    def refresh_decorations(self) -> None:
        """Lenses and hints of one file depend on others. This waits for a pause in the typing."""
        if self._refresh:
            self._refresh.cancel()
        self._refresh = asyncio.get_running_loop().call_later(_REFRESH_SECONDS, self._send_refresh)

    def refresh_early_answers(self) -> None:
        """The protocol cannot refresh links, but editors ask for them again when their providers change."""
        self._send_refresh()
        if not self.client_can(LINK_REFRESH):
            return
        name, method = f"links-{uuid.uuid4()}", types.TEXT_DOCUMENT_DOCUMENT_LINK

        def unregister(_: None) -> None:
            ending = types.Unregistration(name, method)
            self.client_unregister_capability(types.UnregistrationParams([ending]))

        for_no_file = types.Registration(name, method, {"documentSelector": []})
        self.client_register_capability(types.RegistrationParams([for_no_file]), unregister)

    def _send_refresh(self) -> None:
        if self.client_can(LENS_REFRESH):
            self.workspace_code_lens_refresh(None)
        if self.client_can(HINT_REFRESH):
            self.workspace_inlay_hint_refresh(None)

    def report_server_error(self, error: Exception, source: object) -> None:
        logger.error("%s", error)
