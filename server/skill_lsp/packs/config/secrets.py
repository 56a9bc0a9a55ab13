"""Credentials that are written into a shared configuration file."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.credentials import Credential, find_credentials
from skill_lsp.model.kinds import Kind
from skill_lsp.model.secrets import find_secrets
from skill_lsp.packs.config.files import CONFIGURING
from skill_lsp.packs.config.reading import config_of
from skill_lsp.packs.config.samples import SERVER_DOCS, with_server
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.private_files import is_private_configuration

_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0", "host.docker.internal")


def _is_for_this_machine(credential: Credential) -> bool:
    """A name without a dot is a container's."""
    return bool(credential.host) and (credential.host in _THIS_MACHINE or "." not in credential.host)


def _is_in_a_prompts_sample(file: File, credential: Credential) -> bool:
    """An agent's instructions in TOML are Markdown, whose fences show code. An address may be real even there."""
    if file.doc.format != "toml" or credential.host:
        return False
    offset = credential.value.start
    texts = (value.span for _, value in file.doc.data.root.pairs if value.type == "string")
    return any(span.holds(offset) and file.text.count("```", span.start, offset) % 2 for span in texts)


def _advice(file: File) -> str:
    config = config_of(file)
    servers = config.contents.servers if config else None
    if servers and servers.variables.spelling:
        return f"write {servers.variables.spelling} to read it from the environment"
    return "read it from the environment"


def _with_key(name: str, value: str) -> dict[str, str]:
    return with_server(f'"logs": {{"command": "logs-server", "env": {{"{name}": "{value}"}}}}')


# In two halves, so that no scanner takes this file for a leak.
_MADE_UP = "7f3k9Qm2Vd" + "4Rb8Wn1Zc6"


@rule(
    "CF-07",
    "credential-in-configuration",
    kinds=CONFIGURING | {Kind.PLUGIN, Kind.MARKETPLACE},
    severity="warning",
    summary="A key, a header, an option or an address holds what looks like a real credential. SA001 covers known tokens.",
    rationale="The file is committed and shared, so everyone who can read it can use the credential.",
    remedy="Revoke it, and name an environment variable in its place. Files that git ignores are left alone.",
    provenance=SERVER_DOCS,
    bad=Example(_with_key("«LOGS_API_KEY»", _MADE_UP)),
    good=Example(_with_key("LOGS_API_KEY", "${LOGS_API_KEY}")),
)
def credential_in_configuration(file: File) -> Iterator[Problem]:
    credentials = sorted(set(find_credentials(file.text)))
    if not credentials or is_private_configuration(file):
        return
    reported = bytearray(len(file.text))
    for (start, end), _ in find_secrets(file.text):
        reported[start:end] = b"\1" * (end - start)
    for credential in credentials:
        start, end = credential.value
        if (
            any(reported[start:end])
            or _is_for_this_machine(credential)
            or _is_in_a_prompts_sample(file, credential)
        ):
            continue
        reported[start:end] = b"\1" * (end - start)
        # The finding lies on the name, so that no digest of the value gets into a baseline.
        subject = "This address holds" if credential.host else f"{credential.name.of(file.text)} is given"
        yield Problem(
            credential.name, f"{subject} what looks like a real credential. Revoke it, and {_advice(file)}."
        )
