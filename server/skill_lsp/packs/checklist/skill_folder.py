"""Skill items about the folder: what it holds, and how large it is."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import is_for_people
from skill_lsp.loading.imports import WEIGHT
from skill_lsp.model import paths
from skill_lsp.model.edits import CreateFolder, Fix
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import BYTES_IN_A_TOKEN
from skill_lsp.packs.checklist.facts import FOLDER_MENTIONS, SKILL_FOLDERS
from skill_lsp.packs.checklist.gaps import Item, gap_rules
from skill_lsp.packs.checklist.headings import title_problems
from skill_lsp.packs.checklist.size_limits import KB, format_size
from skill_lsp.packs.checklist.source import PROVENANCE, SKILL, SKILL_TEXT
from skill_lsp.packs.checklist.template import template_item
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, Rule, rule, unmarked

FOLDER_BYTES = Threshold("skill-folder-max-bytes", 200 * KB, "the largest skill folder")

_PLAIN = unmarked(SKILL_TEXT)
_SHARED = frozenset(
    "shared common lib libs utils docs doc templates template assets scripts references reference resources "  # noqa: SIM905
    "examples includes partials archive archived drafts learned imported tests".split()
)
_SWITCHED_OFF = ("disabled", "off")
_SHARED_ENDINGS = ("shared", "common", "workspace", "evals")


@remembered
def _skill_without_entry(view: View, folder: str) -> str | None:
    """The file to report on, if a folder among skills is meant as a skill and has no entry in any spelling."""
    name = paths.name(folder).lower()
    if name.startswith(("_", ".")) or name in _SHARED or name.rpartition("-")[2] in _SHARED_ENDINGS:
        return None
    files = list(view.files_under(folder))
    if any(paths.name(path).lower() == "skill.md" for path in files) or "SKILL.md" in view.listing(folder):
        return None
    if any(view.is_file(f"{folder}/SKILL.md.{ending}") for ending in _SWITCHED_OFF):
        return None
    users = (user for path in (folder, *files) for user in view.facts(REFERRERS, path))
    if not all(paths.is_within(user, folder) for user in users):
        return None
    texts = [path for path in files if paths.is_markdown(path) and not is_for_people(path)]
    return min(texts, key=lambda path: (path.count("/"), path), default=None)


@rule(
    "SK-01",
    "skill-entry",
    kinds={Kind.SKILL, Kind.STRAY},
    severity="warning",
    summary="A folder among the skills has no `SKILL.md`. Shared material and groups of skills are no skill.",
    rationale="The host knows a skill by that file alone, so it never loads this folder.",
    remedy="Add `SKILL.md`, or rename the main file to it. Start a shared folder's name with `_`.",
    provenance=PROVENANCE,
    bad=Example({".claude/skills/notes/steps.md": "«# Notes»\n\nList the changes.\n"}),
    good=Example({f".claude/{SKILL}": _PLAIN}),
)
def skill_entry(file: File) -> Iterator[Problem]:
    collection = file.role.collection
    if file.kind is Kind.SKILL or collection is None or not paths.is_within(file.path, collection):
        return
    name, _, inner = paths.relative(file.path, collection).partition("/")
    if not inner or ("/" in inner and not file.role.is_loaded):
        return  # Where no host looks, folders within folders are a library of documents.
    if _skill_without_entry(file.view, paths.child(collection, name)) == file.path:
        yield Problem(file.doc.head, f"The folder {name} has no SKILL.md, so it is not loaded as a skill.")


def _inside(file: File, name: str) -> str:
    return paths.child(paths.parent(file.path), name)


def _folder_item(id: str, name: str, holds: str) -> Item:
    def create(file: File) -> tuple[Fix, ...]:
        path = _inside(file, name)
        # Where the skill writes such paths for its user's project, the folder would turn them into broken ones.
        is_mentioned = bool(file.view.facts(FOLDER_MENTIONS, path))
        fix = Fix(f"Create {name}/", operations=(CreateFolder(path),), manual=is_mentioned)
        return () if file.view.exists(path) else (fix,)

    def holding(names: tuple[str, ...]) -> dict[str, str]:
        return {f"skills/notes/{each}/tone.md": "# Tone\n\nBe brief.\n" for each in names}

    others = holding(tuple(other for other in SKILL_FOLDERS if other != name))
    return Item(
        id,
        f"skill-{name}-folder",
        f"{name}/",
        lambda file: file.view.is_folder(_inside(file, name)),
        f"A skill has no `{name}/` folder.",
        f"The checklist keeps {holds} there, where they cost no tokens until they are needed.",
        f"Create `{name}/` and move {holds} into it. A short skill can do without.",
        Example({SKILL: SKILL_TEXT, **others}, fixed={f"skills/notes/{name}/": ""}),
        Example({SKILL: _PLAIN, **holding(SKILL_FOLDERS)}),
        fixes=create,
        reads_wording=False,
    )


folders = gap_rules(
    Kind.SKILL,
    "No {} folder.",
    _folder_item("SK-05", "modules", "the steps of each sub-task"),
    _folder_item("SK-07", "references", "facts to look up"),
    _folder_item("SK-09", "examples", "worked examples"),
)


def _named_files_exist(id: str, folder: str) -> Rule:
    link = f"\nSee [the tone](«{folder}/tone.md»).\n"
    return Rule(
        id,
        f"skill-{folder}-exist",
        None,
        kinds={Kind.SKILL},
        severity="hint",
        applies=lambda file: f"{folder}/" in file.text,
        summary=f"A file that the skill names in `{folder}/` does not exist. The REF rules report it.",
        rationale="The agent goes on without what the file should have told it.",
        remedy="Correct the path or add the file.",
        provenance=PROVENANCE,
        bad=Example({SKILL: _PLAIN + link}),
        good=Example(
            {SKILL: _PLAIN + unmarked(link), f"skills/notes/{folder}/tone.md": "# Tone\n\nBe brief.\n"}
        ),
    )


named_files_exist = (_named_files_exist("SK-06", "modules"), _named_files_exist("SK-08", "references"))


@rule(
    "SK-10",
    "skill-has-example",
    kinds={Kind.SKILL},
    severity="hint",
    applies=lambda file: file.view.is_folder(_inside(file, "examples")),
    when=template_item("SK-10"),
    summary="A skill's `examples/` folder holds no file.",
    rationale="One worked example settles what a page of description leaves open.",
    remedy="Add an example of an input with its result.",
    provenance=PROVENANCE,
    bad=Example({SKILL: SKILL_TEXT, "skills/notes/examples/.gitkeep": ""}),
    good=Example({SKILL: _PLAIN, "skills/notes/examples/minor.md": "# Minor release\n\nFixed the export.\n"}),
)
def skill_has_example(file: File) -> Iterator[Problem]:
    if all(name.startswith(".") for name in file.view.listing(_inside(file, "examples"))):
        yield Problem(file.doc.head, "The examples/ folder is empty.")


@rule(
    "SK-14",
    "skill-folder-size",
    kinds={Kind.SKILL},
    severity="info",
    thresholds=(FOLDER_BYTES,),
    when=template_item("SK-14"),
    summary="A skill's folder is over 200 KB.",
    rationale="A skill that large is slow to install and hard to review, and is often several skills in one.",
    remedy="Split it, or keep large data outside the skill.",
    provenance=PROVENANCE,
    bad=Example({SKILL: SKILL_TEXT}, thresholds={FOLDER_BYTES.name: 50}),
    good=Example({SKILL: _PLAIN}),
)
def skill_folder_size(file: File) -> Iterator[Problem]:
    most, total = file.limit(FOLDER_BYTES), 0
    for path in file.view.files_under(paths.parent(file.path)):
        total += file.doc.size if path == file.path else _rough_size(file.view, path)
        if total > most:
            yield Problem(file.doc.head, f"This skill's folder is over {format_size(most)}.")
            return


def _rough_size(view: View, path: str) -> int:
    """From the rounded weight where there is one, so that typing in that file does not recheck this one."""
    weight = view.fact(WEIGHT, path)
    return weight * BYTES_IN_A_TOKEN if weight is not None else view.size(path)


def is_module(file: File) -> bool:
    return file.kind is Kind.SKILL_FILE and file.path.startswith(
        paths.child(file.role.skill or "", "modules/")
    )


@rule(
    "SK-15",
    "module-title",
    kinds={Kind.SKILL, Kind.SKILL_FILE},
    severity="hint",
    fix="unsafe",
    absorbs=("U-03",),
    applies=lambda file: (
        is_module(file) or (file.kind is Kind.SKILL and file.view.is_folder(_inside(file, "modules")))
    ),
    when=template_item("SK-15"),
    summary="A module of the skill does not start with a title.",
    rationale="A module is read on its own, so it has to say what it covers.",
    remedy="Start the module with `# Title`.",
    provenance=PROVENANCE,
    bad=Example(
        {"skills/notes/modules/tone.md": "«Be brief.»\n", SKILL: _PLAIN},
        fixed={"skills/notes/modules/tone.md": "# Tone\n\nBe brief.\n"},
    ),
    good=Example({"skills/notes/modules/tone.md": "# Tone\n\nBe brief.\n", SKILL: _PLAIN}),
)
def module_title(file: File) -> Iterator[Problem]:
    """The finding is the module's. The skill's scorecard collects it from there."""
    if is_module(file):
        yield from title_problems(file)


no_import_cycle = Rule(
    "SK-16",
    "skill-without-cycle",
    None,
    kinds={Kind.SKILL},
    severity="info",
    summary="A file of the skill imports itself or is in an import cycle. REF-08 reports it.",
    rationale="Loading any file of the cycle loads them all.",
    remedy="Turn one import of the cycle into a link.",
    provenance=PROVENANCE,
    bad=Example({SKILL: f"{_PLAIN}\n«@tone.md»\n", "skills/notes/tone.md": "# Tone\n\n@SKILL.md\n"}),
    good=Example({SKILL: f"{_PLAIN}\n@tone.md\n", "skills/notes/tone.md": "# Tone\n\nBe brief.\n"}),
)
