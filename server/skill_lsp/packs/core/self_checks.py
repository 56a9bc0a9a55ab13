"""What the engine reports about a check itself. These have no check of their own."""

from skill_lsp.model.kinds import EVERY_KIND
from skill_lsp.rules.api import Example, Rule

_PLAIN = Example({"CLAUDE.md": "# Orchard\n\nRun make.\n"})

rule_crashed = Rule(
    "LS-01",
    "rule-crashed",
    None,
    kinds=EVERY_KIND,
    severity="info",
    summary="A rule or a step of indexing failed on this file. The rest still ran.",
    rationale="This is a fault in skill-lsp and not in the file. What that rule looks for has not been checked.",
    remedy="Report the message with the file. Until it is mended, turn the named rule off.",
    provenance="skill-lsp",
    bad=_PLAIN,
    good=_PLAIN,
)

needless_suppression = Rule(
    "LS-02",
    "needless-suppression",
    None,
    kinds=EVERY_KIND,
    severity="hint",
    fix="unsafe",
    summary="A suppression comment is unused, or names no rule.",
    rationale="An unused one will hide the next real fault there, and a misspelled one hides nothing.",
    remedy="Remove it or correct the rule's ID.",
    provenance="skill-lsp",
    bad=Example(
        {"CLAUDE.md": "# Orchard\n\nRun make. <!-- skill-lsp: ignore «REF-01» -->\n"},
        fixed={"CLAUDE.md": "# Orchard\n\nRun make.\n"},
    ),
    good=Example({"CLAUDE.md": "# Orchard\n\n@docs/built.md <!-- skill-lsp: ignore REF-01 -->\n"}),
)

misnamed_configuration = Rule(
    "LS-03",
    "misnamed-configuration",
    None,
    kinds=EVERY_KIND,
    severity="warning",
    summary="A file at the root has nearly the name of skill-lsp's configuration.",
    rationale="Only `.skill-lsp.yaml` is read, so none of these settings applies.",
    remedy="Rename the file to `.skill-lsp.yaml`, or move its settings there.",
    provenance="skill-lsp",
    bad=Example({".skill-lsp.yml": "«»preset: strict\n", **_PLAIN.files}),
    good=Example({**_PLAIN.files, ".skill-lsp.yaml": "preset: strict\n"}),
)
