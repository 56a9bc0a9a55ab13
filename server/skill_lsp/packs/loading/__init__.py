"""What each host in use loads, and what it leaves out."""

from skill_lsp.rules.pack import Pack

PACK = Pack(
    "loading",
    "Files and imports that a host in use hides, cuts or never reads. Always on.",
    modules=("imports", "hidden", "unread", "budgets", "skill_folders", "fields"),
)
