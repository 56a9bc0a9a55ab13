"""What the pack's rules ask about the file in hand: is it a playbook, what task is it, what does it say."""

from __future__ import annotations

import re

from skill_lsp.db.view import View, remembered
from skill_lsp.loading.imports import loaded_by
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.packs.playbook.files import PLAYBOOK, is_playbook, playbook_at
from skill_lsp.packs.playbook.format import Playbook
from skill_lsp.rules.api import File, NotAssessedError
from skill_lsp.rules.wording import require_english
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown import inline

ANY_PROMPT = INVOCABLE | {PLAYBOOK}

# A prompt with no `kind` has one only where its name leaves no doubt. The first match wins.
_KIND_BY_NAME = (
    (
        "dependency",
        r"(?:deps?|dependenc\w+) (?:upgrade|update|bump)\w*|(?:upgrade|update|bump) (?:deps?|dependenc\w+)",
    ),
    ("migration", r"migrate|migrations?"),
    (
        "inspect",
        r"(?:review|reviewer|audit|auditor|inspect|inspector)$|^(?:review|audit|inspect|investigate) \w+$",
    ),
    ("bugfix", r"(?:bug ?fix\w*|hotfix|debug|debugger|^fix)$|fix (?:bugs?|issues?|defects?)"),
    (
        "frontend",
        r"(?:add|build|create|new|implement) (?:ui|page|screen|form|frontend)|(?:ui|frontend) (?:flow|feature)",
    ),
    ("implementation", r"^implement|implementer$|(?:add|build|new) feature|feature dev\w*"),
)
_DENIAL = r"\b(?:never|not|no|without|skip\w*|omit\w*|avoid|cannot|\w+n['’]t)\b"


def in_playbook(file: File) -> bool:
    return is_playbook(file.view, file.path, file.kind)


def sound_playbook(file: File) -> Playbook:
    """A malformed playbook gets the one finding that says so, and nothing that depends on reading it."""
    playbook = playbook_at(file.view, file.path)
    if playbook.fault:
        raise NotAssessedError
    return playbook


def judge_wording(file: File) -> Playbook | None:
    """Call this first in a check on wording. It gives None for an ordinary prompt."""
    playbook = sound_playbook(file) if in_playbook(file) else None
    require_english(file)
    return playbook


def free_text_inputs(playbook: Playbook) -> set[str]:
    """The inputs whose value can be any text."""
    return {each.id.text for each in playbook.inputs if each.type != "boolean" and not each.choices}


def name_words(file: File) -> str:
    name = (
        paths.name(paths.parent(file.path))
        if file.kind is Kind.SKILL
        else paths.name(file.path).partition(".")[0]
    )
    return " ".join(re.findall(r"[a-z0-9]+", name.lower()))


def task_kind(file: File) -> str:
    if in_playbook(file) and (kind := playbook_at(file.view, file.path).kind):
        return kind
    words = name_words(file)
    return next((kind for kind, pattern in _KIND_BY_NAME if re.search(rf"\b(?:{pattern})\b", words)), "")


@remembered
def documents_read(view: View, path: str) -> list[Document]:
    """The file and all that it imports."""
    return [view.document(each) for each in (path, *loaded_by(view, path))]


@remembered
def _text_read(view: View, path: str, with_steps: bool) -> str:
    """In lower case, code included: a step is often only a command in a fence."""
    texts = [inline.blank(each.text, each.comments)[each.body_start :] for each in documents_read(view, path)]
    if with_steps and any(tag.name == "steps" for tag in playbook_at(view, path).template.uses):
        texts += [step.title for step in playbook_at(view, path).steps]
    return "\n".join(texts).lower()


def asks_for(file: File, pattern: str) -> bool:
    """Whether the prompt names something and does not wave it off. "Never skip the tests" asks for tests."""
    text = _text_read(file.view, file.path, in_playbook(file))
    for match in re.finditer(rf"\b(?:{pattern})", text):
        before = re.split(
            r"[.!?;:,]\s|\n|\b(?:but|then|and|until|unless|before)\b",
            text[max(0, match.start() - 80) : match.start()],
        )[-1]
        is_waived = re.match(
            r"\w* (?:is |are )?(?:not (?:needed|required|necessary)|unnecessary)",
            text[match.end() : match.end() + 40],
        )
        if len(re.findall(_DENIAL, before)) % 2 == 0 and not is_waived:
            return True
    return False
