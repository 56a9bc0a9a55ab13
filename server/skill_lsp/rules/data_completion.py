"""Keys and values of JSON, TOML and YAML, from their `Shape` and from what the workspace holds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from skill_lsp.db.view import View
from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER
from skill_lsp.rules.completion import STOP, Completions, Cursor, Item, fits
from skill_lsp.rules.data_spots import Spot
from skill_lsp.rules.data_writing import Outline, as_json, as_toml, outline_of
from skill_lsp.schema.shape import Shape

_REST_OF_WORD = re.compile(r"[\w$@.-]*")


class DataCompleter:
    """A subclass adds what only it knows, through `names` and `outlines`."""

    def __init__(self, cursor: Cursor, spot: Spot) -> None:
        self.cursor = cursor
        self.spot = spot

    def names(self) -> tuple[str, Iterable[Item]]:
        """For the key or text at the cursor, with the end of what was typed that they replace."""
        return self.spot.typed, ()

    def outlines(self, shape: Shape) -> Mapping[str, Outline]:
        """Whole values of this shape by their labels, the usual one first."""
        return {}

    def complete(self) -> Completions:
        spot = self.spot
        typed, names = self.names()
        if typed != spot.typed and not spot.quote and spot.notation != "yaml":
            return self.cursor.offer("", ())
        items = self._keys(names) if spot.part.is_key else self._values(typed, names)
        chosen = {item.label: item for item in reversed(list(items)) if fits(typed, item.label)}
        found = self.cursor.offer(typed, reversed(chosen.values()))
        # Each item has worked out what it overwrites, by the rules of its notation.
        return found._replace(
            items=[item._replace(overwrites=chosen[item.label].overwrites) for item in found.items]
        )

    @property
    def _rest(self) -> str:
        """Of the word that the cursor is in. Its letters are only the item's if something was typed before them."""
        found = _REST_OF_WORD.match(self.cursor.after)
        return found[0] if found and (self.spot.typed or self.spot.quote) else ""

    def _keys(self, names: Iterable[Item]) -> Iterator[Item]:
        owner, taken = self.spot.part.owner_shape, self.spot.siblings
        is_header = self.spot.notation == "toml" and self.cursor.before.lstrip().startswith("[")
        for name, field in sorted(owner.fields.items(), key=lambda each: not each[1].required):
            is_table = field.type.name == "map" or bool(field.each and field.each.type.name == "map")
            if field.is_documented and (is_table if is_header else name not in taken):
                yield self._key(Item(name, "key", field.description), field, is_header)
        for item in names:
            if item.label not in taken:
                yield self._key(item, owner.each or Shape(), is_header)

    def _key(self, item: Item, shape: Shape, is_header: bool) -> Item:
        spot, rest = self.spot, self._rest
        quote = spot.quote or ('"' if spot.notation == "json" else "")
        after = self.cursor.after[len(rest) :]
        closing = quote if spot.quote and after.startswith(quote) else ""
        name = ("" if spot.quote else quote) + item.label + quote
        has_value = is_header or re.match(r"[ \t]*[:=.]", after[len(closing) :])
        if has_value and closing:
            return item._replace(overwrites=len(rest))
        overwrites = len(rest + closing)
        value = "" if has_value else self._after_key(shape) + self._comma(overwrites)
        return item._replace(insertion=name + value, overwrites=overwrites)

    def _after_key(self, shape: Shape) -> str:
        outline = next(iter(self.outlines(shape).values()), outline_of(shape))
        if self.spot.notation == "json":
            return f": {as_json(outline)}"
        if self.spot.notation == "toml":
            return "." if shape.type.name == "map" else f" = {as_toml(outline)}"
        return ":" if shape.type.holds_many else ": "

    def _comma(self, skipped: int) -> str:
        """For JSON, where another member follows."""
        start = self.cursor.offset + skipped
        follows = re.compile(r'\s*["{]').match(self.cursor.document.text, start)
        return "," if follows and self.spot.notation == "json" else ""

    def _values(self, typed: str, names: Iterable[Item]) -> Iterator[Item]:
        spot, shape = self.spot, self.spot.part.shape
        if not spot.quote and shape.type.name == "boolean":
            yield from (Item(word, "value", overwrites=len(self._rest)) for word in ("true", "false"))
        if not spot.quote and spot.notation != "yaml":
            write = as_json if spot.notation == "json" else as_toml
            is_collection = shape.type.name in ("map", "list")
            empty = {"{ }" if shape.type.name == "map" else "[ ]": outline_of(shape)} if is_collection else {}
            for label, outline in (self.outlines(shape) or empty).items():
                yield Item(label, "value", shape.description, insertion=write(outline) + self._comma(0))
        values = shape.values or (shape.each.values if shape.each and shape.type.name != "map" else ())
        is_whole = typed == spot.typed and shape.type.name != "list"
        listed = (Item(value, "value") for value in values if is_whole)
        taken = spot.siblings
        yield from (self._text(item) for item in (*names, *listed) if item.label not in taken)

    def _text(self, item: Item) -> Item:
        spot, text = self.spot, item.insertion or item.label
        quote = spot.quote or ("" if spot.notation == "yaml" else '"')
        if quote == '"':
            text = re.sub(r'["\\]', r"\\\g<0>", text)
        rest = self._rest
        if item.category == "folder" and self.cursor.after.startswith("/", len(rest)):
            rest += "/"
        if quote and not (spot.quote and spot.is_closed):
            text += STOP if item.category == "folder" else ""
            text = ("" if spot.quote else quote) + text + quote + self._comma(len(rest))
        return item._replace(insertion=text, overwrites=len(rest))


def entries_of(view: View, start: str, typed: str) -> Iterator[Item]:
    """What lies in the folder that a half-typed path has reached. Each label is the whole path, as typed."""
    lead = typed[: typed.rfind("/") + 1]
    folder = paths.join(start, lead)
    for name, flags in sorted(view.listing(folder).items()) if folder is not None else ():
        if name != ".git":
            yield Item(f"{lead}{name}/", "folder") if flags & FOLDER else Item(lead + name, "file")
