"""A whole pack in one module: its own kind of file, a rule and completion."""

from skill_lsp.model.kinds import declare_kind
from skill_lsp.rules.api import Example, Problem, rule
from skill_lsp.rules.completion import Item
from skill_lsp.rules.pack import Pack
from skill_lsp.schema.shape import MAP, SCALAR, Shape
from skill_lsp.schema.validation import mismatches

RECIPE = declare_kind("recipe")
HEAT = Shape(SCALAR, "How hot the oven is.", ("low", "high"))


@rule(
    "RC-01",
    "unknown-heat",
    kinds={RECIPE},
    severity="error",
    summary="The oven has no such setting.",
    rationale="Nothing is baked.",
    remedy="Use low or high.",
    provenance="The oven's manual",
    bad=Example({"pie.recipe.yaml": "heat: «warm»\n"}),
    good=Example({"pie.recipe.yaml": "heat: low\n"}),
)
def unknown_heat(file):
    for mismatch in mismatches(Shape(MAP, fields={"heat": HEAT}, is_open=True), file.doc.data.root):
        yield Problem(mismatch.node.span, "The oven has no such setting.")


def complete(cursor):
    if cursor.role.kind is not RECIPE or not cursor.before.startswith("heat: "):
        return None
    return cursor.offer(cursor.before.removeprefix("heat: "), (Item(value, "value") for value in HEAT.values))


PACK = Pack(
    "recipe",
    "Recipes.",
    kind_of=lambda view, path: RECIPE if path.endswith(".recipe.yaml") else None,
    complete=complete,
)
