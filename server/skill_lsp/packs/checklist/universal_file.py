"""Universal items about a file as a whole: content, encoding, size and references."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from skill_lsp.model.edits import Fix, Reencode
from skill_lsp.model.kinds import MANIFESTS, PARTS
from skill_lsp.model.secrets import mask_secrets
from skill_lsp.model.source import LEGACY
from skill_lsp.model.text import LineIndex, Span
from skill_lsp.packs.checklist.size_limits import KB, size_between
from skill_lsp.packs.checklist.source import ARTIFACTS, PROVENANCE
from skill_lsp.resolve.missing_path import is_in_sample
from skill_lsp.rules.api import Example, File, Problem, Rule, rule

_PLAIN = "# Orchard\n\nRun make.\n"
_LEGACY_ENCODINGS = {
    "Windows-1252": LEGACY, "Windows-1250": "cp1250", "Windows-1251": "cp1251", "Windows-1254": "cp1254",
    "Shift-JIS": "cp932", "GBK": "gbk", "Big5": "cp950", "EUC-KR": "cp949",
}  # fmt: skip
_LONGEST_SAMPLE = 30


@rule(
    "U-01",
    "empty-file",
    kinds=ARTIFACTS,
    severity="warning",
    summary="The file is empty.",
    rationale="It gives the agent nothing, while whoever refers to it believes that it does.",
    remedy="Write it or delete it.",
    provenance=PROVENANCE,
    bad=Example({"CLAUDE.md": "«»\n"}),
    good=Example({"CLAUDE.md": _PLAIN}),
)
def empty_file(file: File) -> Iterator[Problem]:
    is_to_be_filled = file.kind in PARTS and is_in_sample(file.role) and not file.is_scored
    if (not file.text or file.text.isspace()) and not is_to_be_filled:
        yield Problem(file.doc.head, "The file is empty.", fatal=True)


def _conversions(file: File) -> tuple[Fix, ...]:
    """Nothing in such a file tells its encoding, so each reading is offered with a sample, and none is chosen."""
    fixes: dict[str, Fix] = {}
    for label, codec in _LEGACY_ENCODINGS.items():
        try:
            text = file.doc.source.as_utf8(codec).text
        except UnicodeDecodeError:
            continue
        words = (word for word in mask_secrets(text).split() if not word.isascii())
        if "\ufffd" not in text and (sample := " ".join(islice(words, 3))[:_LONGEST_SAMPLE]):
            # Scripts name the first to `skill-lsp.fixOnDisk` by its plain title.
            title = f"Convert from {label} to UTF-8" + ("" if codec == LEGACY else f": {sample}")
            fixes.setdefault(text, Fix(title, operations=(Reencode(file.path, codec),), manual=True))
    return tuple(fixes.values())


@rule(
    "U-02",
    "encoding",
    kinds=ARTIFACTS | MANIFESTS,
    severity="warning",
    fix="safe",
    summary="The file is not UTF-8, or (as advice) starts with a byte order mark.",
    rationale="Hosts read UTF-8. Other encodings arrive garbled, and some hosts miss frontmatter behind a mark.",
    remedy="Save it as UTF-8 with no mark. The fix rewrites the file on disk. You choose an unmarked encoding in the editor.",
    provenance=PROVENANCE,
    bad=Example({"CLAUDE.md": b"\xef\xbb\xbf" + _PLAIN.encode()}, fixed={"CLAUDE.md": _PLAIN}),
    good=Example({"CLAUDE.md": _PLAIN}),
)
def encoding(file: File) -> Iterator[Problem]:
    source, reencode = file.doc.source, (Reencode(file.path),)
    if source.encoding == "utf-8" and not source.bom:
        return
    first_line = file.doc.lines.line_span(0)
    if source.encoding == LEGACY:
        strays = source.stray_bytes()
        at = strays[0] if strays else 0
        span = file.doc.lines.span(LineIndex(source.raw).range(Span(at, at + 1))) if strays else first_line
        message = "The file is not valid UTF-8, so the host garbles such characters. Save it as UTF-8."
        yield Problem(span, message, _conversions(file))
    elif source.encoding != "utf-8":
        fix = Fix("Convert to UTF-8", operations=reencode, safe=True)
        yield Problem(
            first_line, f"The file is {source.encoding[:6].upper()}, and hosts read it as UTF-8.", (fix,)
        )
    else:
        fix = Fix("Remove the byte order mark", operations=reencode, safe=True)
        message = "The file starts with a byte order mark, which some hosts and validators trip over."
        yield Problem(first_line, message, (fix,), severity="info")


referenced_files_exist = Rule(
    "U-07",
    "referenced-files-exist",
    None,
    kinds=ARTIFACTS,
    severity="hint",
    summary="A file that this one refers to does not exist. The REF rules report it.",
    rationale="The agent goes on without what the file should have told it.",
    remedy="Correct the path or add the file.",
    provenance=PROVENANCE,
    bad=Example({"CLAUDE.md": "# Orchard\n\n«@docs/guide.md»\n"}),
    good=Example({"CLAUDE.md": "# Orchard\n\n@docs/guide.md\n", "docs/guide.md": "# Guide\n"}),
)

file_size = size_between(
    "U-08",
    "file",
    ARTIFACTS,
    (200, 100 * KB),
    ("CLAUDE.md", "«# Orchard»\n\nRun make.\n"),
    absorbs=("SZ-01",),
)
