"""What a key or a value in some data is for, from its `Shape`."""

from __future__ import annotations

from skill_lsp.model.quoting import markdown_code, markdown_text
from skill_lsp.schema.parts import Part, parts_of
from skill_lsp.schema.shape import ANY, Shape
from skill_lsp.syntax.data.nodes import Node

_VALUES_SHOWN = 12


def part_at(shape: Shape, root: Node, offset: int) -> Part | None:
    """The key or the scalar under the cursor."""
    scalars = (part for part in parts_of(shape, root) if part.node.text)
    return next((part for part in scalars if part.node.span.touches(offset)), None)


def describe_part(part: Part, reader: str) -> list[str]:
    """Paragraphs of Markdown. Nothing for a key that the shape does not know, and for free text."""
    shape = part.shape
    if not shape.description or not part.keys or not (part.is_key or shape.values):
        return []
    facts = [reader, shape.type.name if shape.type is not ANY else "", "required" if shape.required else ""]
    paragraphs = [
        f"{markdown_code(part.keys[-1])} · {', '.join(filter(None, facts))}",
        markdown_text(shape.description),
    ]
    if 0 < len(shape.values) <= _VALUES_SHOWN:
        title = "Known values" if shape.is_open else "Values"
        paragraphs.append(f"**{title}:** {', '.join(map(markdown_code, shape.values))}")
    return paragraphs
