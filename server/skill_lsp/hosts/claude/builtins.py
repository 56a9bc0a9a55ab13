"""Names that Claude Code provides. Source: its documentation of 2026-08-22 (v2.1.240), and later changelogs.

Users add newer ones with the `known-names` setting.
"""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMANDS = _words("""
    add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background branch btw bug cd chrome
    clear color compact config context copy design-login desktop diff effort exit export fast feedback focus fork
    goal heapdump help hooks ide import init insights install-github-app install-slack-app keybindings list-agents
    login logout mcp memory mobile model passes permissions plan plugin powerup privacy-settings radio recap
    release-notes reload-plugins reload-skills remote-control remote-env rename resume rewind sandbox schedule
    scroll-speed security-review setup-bedrock setup-vertex skills status statusline stickers stop subtask tasks
    team-onboarding teleport terminal-setup theme tui ultrareview upgrade usage usage-credits voice web-setup
    workflows
    allowed-tools android app bashes bg checkpoint checkup continue cost ios new peers proactive quit rc reset
    review routines settings share stats tp undo
""")
SKILLS = _words("""
    batch claude-api code-review dataviz debug design-sync doctor fewer-permission-prompts loop run
    run-skill-generator simplify verify deep-research
""")
AGENTS = _words("Explore Plan general-purpose claude statusline-setup claude-code-guide fork")

TOOLS = _words("""
    Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation EnterPlanMode
    EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit
    PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage
    SendUserFile ShareOnboardingGuide Skill TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite
    ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write
""")
FORMER_TOOLS = _words("""
    Task BashOutput KillShell KillBash MultiEdit LS NotebookRead SlashCommand TeamCreate TeamDelete
""")
"""Aliases, and tools of earlier releases: accepted, but never suggested."""
MCP_TOOL_PREFIX = "mcp__"

MODELS = _words("default best fable opus sonnet haiku opusplan opus[1m] sonnet[1m] opusplan[1m] inherit")
"""The aliases. A full model ID is accepted too."""

HOOK_EVENTS = _words("""
    PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied SubagentStart SubagentStop
    UserPromptExpansion SessionStart SessionEnd Setup Notification PreCompact PostCompact ConfigChange
    DirectoryAdded FileChanged StopFailure InstructionsLoaded Elicitation ElicitationResult UserPromptSubmit
    PostToolBatch Stop TeammateIdle TaskCreated TaskCompleted WorktreeCreate WorktreeRemove MessageDisplay
    CwdChanged PreModelSwitch PostModelSwitch
""")
