"""Making a command ask for another script or target."""

from __future__ import annotations

from skill_lsp.repo.invocations import Invocation
from skill_lsp.syntax.markdown.commands import Word


def asking_for(invocation: Invocation, name: str) -> str | None:
    """What to write in place of the present name. `npm test` has no `run`, and `pnpm publish` is no script."""
    runner, command, call, *_ = invocation
    at = next((at for at, word in enumerate(command.words) if word.span == call.name.span), None)
    if at is None:
        return name
    for words in ((name,), ("run", name)) if runner.noun == "script" else ((name,),):
        arguments = (
            *command.words[1:at],
            *(Word(each, call.name.span) for each in words),
            *command.words[at + 1 :],
        )
        if any(each.name.text == name for each in runner.calls(command.program, arguments)):
            return " ".join(words)
    return None
