"""Completion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.engine.configuration_shape import configuration_shape
from skill_lsp.ide.completion import complete
from skill_lsp.ide.own_settings import complete_setting
from skill_lsp.lsp.snippets import as_plain_text, as_snippet, with_gaps_selected
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.text import Span
from skill_lsp.rules.completion import STOP, Category, Item

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server

_KINDS: dict[Category, types.CompletionItemKind] = {
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
    "anchor": types.CompletionItemKind.Reference,
    "name": types.CompletionItemKind.Function,
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "rule": types.CompletionItemKind.Constant,
    "snippet": types.CompletionItemKind.Snippet,
}
_PROSE_TRIGGERS = "@/#(: {^"
_JSON_TRIGGERS = '"/(:| $'
_TRIGGERS = {"markdown": _PROSE_TRIGGERS, "yaml": _PROSE_TRIGGERS, "toml": "\"'/(=| [.$"}
"""By format. Enter follows a `{` in JSON and a quote in prose, and would accept whatever had popped up."""


def register(server: Server) -> None:
    triggers = sorted({*_JSON_TRIGGERS, *"".join(_TRIGGERS.values())})

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=triggers))
    def completion(params: types.CompletionParams) -> types.CompletionList | None:
        if not (place := server.place(params.text_document.uri)):
            return None
        trigger = params.context.trigger_character if params.context else None
        if trigger and trigger not in _TRIGGERS.get(place.document.format, _JSON_TRIGGERS):
            return None
        offset = place.offset(params.position)
        if place.path == CONFIG_FILE:
            found = complete_setting(place.view, offset, configuration_shape(False))
        else:
            found = complete(place.view, place.path, offset)
        if not found:
            return None
        takes_snippets = bool(server.client_can("text_document.completion.completion_item.snippet_support"))
        (start, end), typed = found.span, found.span.of(place.document.text)
        if server.client_offers("keepsTextAfterCursor"):
            found = found._replace(
                items=[_inside_its_quotes(item, place.document.text, end) for item in found.items]
            )
        items = [
            types.CompletionItem(
                item.label,
                kind=_KINDS[item.category],
                detail=item.detail or None,
                sort_text=f"{rank:03}",
                preselect=rank == 0 or None,
                filter_text=_filter_text(typed, item.label),
                text_edit=types.TextEdit(
                    place.range(Span(start, end + item.overwrites)), _new_text(item, takes_snippets)
                ),
                insert_text_format=types.InsertTextFormat.Snippet
                if takes_snippets and _is_snippet(item)
                else None,
            )
            for rank, item in enumerate(found.items)
        ]
        return types.CompletionList(is_incomplete=True, items=items)


def _inside_its_quotes(item: Item, text: str, cursor: int) -> Item:
    """A key without its value, for a client that would leave the closing quote behind that value."""
    if not text[cursor : cursor + item.overwrites].endswith(('"', "'")):
        return item
    return item._replace(insertion="", overwrites=item.overwrites - 1)


def _is_snippet(item: Item) -> bool:
    return bool(item.text) or STOP in item.insertion or "\n" in item.insertion


def _new_text(item: Item, takes_snippets: bool) -> str:
    if item.text:
        return with_gaps_selected(item.text) if takes_snippets else item.text
    if not _is_snippet(item):
        return (item.insertion or item.label) + item.suffix
    return as_snippet(item.insertion) if takes_snippets else as_plain_text(item.insertion)


def _filter_text(typed: str, label: str) -> str:
    """Editors sort by how well this matches before they look at our order, so all must match equally.

    It starts with the typed text and goes on, because a text that is typed in full counts as better.
    """
    if label.lower().startswith(typed.lower()):
        return typed + label[len(typed) :]
    return f"{typed}~{label}"
