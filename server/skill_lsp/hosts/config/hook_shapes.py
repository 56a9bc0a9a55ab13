"""The shape of hooks, built from a host's events."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import Event, Matched
from skill_lsp.schema.shape import LIST, MAP, STRING, Shape

_MATCHER_DESCRIPTIONS = {
    Matched.TOOL: "The tools that it fires for, by name only, such as A|B. Letter case counts; empty means all.",
    Matched.VALUE: "The occasions that it fires on; empty means all.",
    Matched.OTHER: "Narrows when it fires; empty means always.",
    Matched.FILE_NAME: "The names of the files to watch, divided by |. No globs.",
    Matched.NOTHING: "Ignored on this event, which always fires.",
}


def hooks_shape(
    events: Mapping[str, Event], handler: Mapping[str, Shape], tools: Iterable[str], *, is_flat: bool = False
) -> Shape:
    names = tuple(sorted(tools))

    def entry_fields(event: Event) -> Mapping[str, Shape]:
        matcher = Shape(
            STRING,
            _MATCHER_DESCRIPTIONS[event.matched],
            names if event.matched is Matched.TOOL else event.values,
            is_open=True,
            noun=nouns.MATCHER,
            is_documented=event.matched is not Matched.NOTHING,
        )
        if is_flat:
            return {**handler, "matcher": matcher}
        each = Shape(MAP, "One thing to run.", fields=handler, noun=nouns.HOOK_HANDLER)
        return {"matcher": matcher, "hooks": Shape(LIST, "What to run when it matches.", each=each)}

    def event_shape(event: Event) -> Shape:
        noun = nouns.HOOK_HANDLER if is_flat else nouns.HOOK_GROUP
        entry = Shape(MAP, event.description, fields=partial(entry_fields, event), noun=noun)
        return Shape(LIST, event.description, each=entry, noun=nouns.HOOK_EVENT)

    return Shape(
        MAP,
        "What to run at points in a session, by event.",
        fields=lambda: {name: event_shape(event) for name, event in events.items()},
        is_open=True,  # Unknown events have a check of their own.
    )
