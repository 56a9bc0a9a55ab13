"""Gradient architecture: specs, context and prompts in layers, behind thin commands."""

from skill_lsp.db.view import Facts
from skill_lsp.rules.api import File, Pack
from skill_lsp.rules.gradient_layout import MEMBERS, gradient_bundle


def _facts(file: File) -> Facts:
    facts: Facts = {}
    # Any agent file can be a consumer of a load command, in a bundle or not.
    if any(found.reference.form == "slash" for found in file.references):
        from skill_lsp.packs.gradient.consumers import consumer_facts

        facts |= consumer_facts(file)
    if file.kind in MEMBERS and (bundle := gradient_bundle(file.view, file.role)) is not None:
        from skill_lsp.packs.gradient.fingerprints import fingerprint_facts
        from skill_lsp.packs.gradient.import_forms import form_facts

        facts |= fingerprint_facts(file, bundle) | form_facts(file, bundle)
    return facts


PACK = Pack(
    "gradient",
    "Layered bundles. On where a bundle has at least two of `spec/`, `context/` and `prompts/`.",
    modules=("structure", "layers", "import_style", "commands", "prompts", "duplication", "delegation"),
    detect=lambda file: gradient_bundle(file.view, file.role) is not None,
    facts=_facts,
)
