"""Codex's sizes that users can change. Source: `agents_md.rs` at 03da653."""

from skill_lsp.model.settings import Threshold

MEMORY_BYTES = Threshold("codex-bytes", 32 * 1024, "the bytes of `AGENTS.md` that Codex reads")
