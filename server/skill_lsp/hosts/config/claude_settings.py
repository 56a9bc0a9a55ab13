"""Claude Code's settings. Source: its documentation of 2026-08-22 (v2.1.240); types from SchemaStore 3b6446a."""

from __future__ import annotations

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.claude_hooks import HOOKS
from skill_lsp.hosts.config.contents import Contents, Ignored
from skill_lsp.hosts.config.shorthand import (
    SCHEMA_KEY,
    anything,
    choice,
    flag,
    named,
    number,
    one_of,
    table,
    text,
    texts,
    unlisted,
)
from skill_lsp.schema.shape import SCALAR, STRING, Shape


def _script(description: str) -> Shape:
    return table(
        description,
        {
            "type": Shape(STRING, "Always command.", ("command",), required=True),
            "command": text(
                "The shell command. It gets JSON on standard input.", nouns.COMMAND, required=True
            ),
            "padding": number("Spaces at each side."),
            "refreshInterval": number("Seconds between runs."),
        },
    )


_PERMISSIONS = {
    "allow": texts(
        "Calls that run without asking, unless a deny or ask rule matches.", nouns.PERMISSION_RULE
    ),
    "ask": texts("Calls that the user must confirm, unless a deny rule matches.", nouns.PERMISSION_RULE),
    "deny": texts("Calls that are refused, whatever else matches.", nouns.PERMISSION_RULE),
    "defaultMode": one_of(
        "How a session asks for permission at its start.",
        "default acceptEdits plan dontAsk bypassPermissions",
        also="auto manual delegate",
    ),
    "additionalDirectories": texts("More folders that the agent may work in.", nouns.PATH),
    "disableBypassPermissionsMode": one_of("Forbids the mode that skips all prompts.", "disable"),
    "disableAutoMode": one_of("Forbids auto mode.", "disable"),
}
_SANDBOX = {
    "enabled": flag("If true, shell commands run in the sandbox."),
    "failIfUnavailable": flag("If true, a session does not start without the sandbox."),
    "autoAllowBashIfSandboxed": flag("If true, sandboxed commands run without asking."),
    "allowUnsandboxedCommands": flag("If false, no command may leave the sandbox."),
    "excludedCommands": texts("Commands that run outside the sandbox."),
    "network": table("Which hosts and sockets commands may reach."),
    "filesystem": table(
        "Which paths commands may read and write.",
        {
            "allowWrite": texts("More paths that commands may write to.", nouns.PATH),
            "denyWrite": texts("Paths that commands may not write to.", nouns.PATH),
            "denyRead": texts("Paths that commands may not read.", nouns.PATH),
            "allowRead": texts("Exceptions to denyRead.", nouns.PATH),
        },
    ),
    "credentials": table("Credentials to keep from commands."),
    "ignoreViolations": table("By command, the paths whose violations go unreported."),
    "enableWeakerNestedSandbox": flag("If true, a weaker sandbox is used that works inside containers."),
    "enableWeakerNetworkIsolation": flag("If true, commands may reach the system's certificate service."),
}
_FOR_PLUGINS = {
    "$schema": SCHEMA_KEY,
    "agent": text("The agent that runs the main conversation.", nouns.AGENT),
    "subagentStatusLine": _script("A command that draws each subagent's row."),
}
_FIELDS = {
    **_FOR_PLUGINS,
    "permissions": table("Which tool calls are refused, confirmed or allowed, in that order.", _PERMISSIONS),
    "hooks": HOOKS.shape,
    "disableAllHooks": flag("If true, no hook and no status line runs."),
    "allowedHttpHookUrls": texts("The only addresses that http hooks may post to."),
    "httpHookAllowedEnvVars": texts("The only variables that http hooks may send."),
    "env": named("Variables for every session and what it starts.", Shape(SCALAR, "The value, as text.")),
    "sandbox": table("Isolates shell commands from files and the network.", _SANDBOX),
    "model": text("The model to start with: an alias or a full ID.", nouns.MODEL),
    "fallbackModel": anything("The models to try when the first is unavailable."),
    "advisorModel": text("The model that the advisor tool asks.", nouns.MODEL),
    "availableModels": texts("The only models that can be chosen.", nouns.MODEL),
    "modelOverrides": table("A provider's own ID for each model."),
    "effortLevel": choice("How hard the model thinks.", "low medium high xhigh", also="max"),
    "alwaysThinkingEnabled": flag("If true, extended thinking is on from the start."),
    "showThinkingSummaries": flag("If true, the transcript shows summaries of thinking."),
    "fastMode": flag("If true, fast mode is on."),
    "fastModePerSessionOptIn": flag("If true, each session starts without fast mode."),
    "outputStyle": text("The output style, by name.", nouns.STYLE),
    "language": text("The language to answer in."),
    "enableAllProjectMcpServers": flag("If true, every server in .mcp.json is approved."),
    "enabledMcpjsonServers": texts("The servers in .mcp.json that are approved.", nouns.SERVER_NAME),
    "disabledMcpjsonServers": texts("The servers in .mcp.json that are refused.", nouns.SERVER_NAME),
    "allowedMcpServers": anything("The only MCP servers that may be used."),
    "deniedMcpServers": anything("MCP servers that may not be used."),
    "disableClaudeAiConnectors": flag("If true, the account's connectors are not loaded."),
    "enabledPlugins": named(
        "Plugins to turn on or off, each as plugin@marketplace.",
        anything("true turns it on."),
        nouns.PLUGIN_NAME,
    ),
    "extraKnownMarketplaces": table("Marketplaces to offer to everyone who trusts this folder, by name."),
    "skillOverrides": named(
        "How far each skill is shown, by name.",
        choice("How far it is shown.", "on name-only user-invocable-only off"),
        nouns.SKILL,
    ),
    "skillListingBudgetFraction": number("The share of the context that the listing of skills may take."),
    "skillListingMaxDescChars": number("The characters of each skill's description that are listed."),
    "disableBundledSkills": flag("If true, the skills that come with Claude Code are off."),
    "disableSkillShellExecution": flag("If true, shell commands in skills are not run."),
    "disableWorkflows": flag("If true, workflows are off."),
    "claudeMdExcludes": texts("Globs over absolute paths: memory files that are not loaded."),
    "autoMemoryEnabled": flag("If false, the agent keeps no notes of its own."),
    "autoMemoryDirectory": text("Where its notes go: an absolute path, or one from ~/."),
    "autoCompactEnabled": flag("If false, a full conversation is not compacted by itself."),
    "plansDirectory": text("Where plans are saved, from the project's folder.", nouns.PATH),
    "statusLine": _script("A command that draws the status line."),
    "fileSuggestion": _script("A command that suggests files after @."),
    "respectGitignore": flag("If false, ignored files are suggested after @ too."),
    "attribution": table(
        "What is added to commits and pull requests.",
        {
            "commit": text("Added to a commit's message. Empty adds nothing."),
            "pr": text("Added to a pull request. Empty adds nothing."),
            "sessionUrl": flag("If false, no link to the session is added."),
        },
    ),
    "includeCoAuthoredBy": flag("If false, commits name no co-author. attribution replaces it."),
    "includeGitInstructions": flag("If false, the built-in instructions on git are left out."),
    "prUrlTemplate": text("The address that a pull request's badge leads to."),
    "worktree": table("How worktrees are made."),
    "fileCheckpointingEnabled": flag("If false, edits cannot be rewound."),
    "cleanupPeriodDays": number("Days after which old sessions are deleted."),
    "apiKeyHelper": text("A command that prints the API key.", nouns.COMMAND),
    "awsAuthRefresh": text("A command that renews AWS credentials.", nouns.COMMAND),
    "awsCredentialExport": text("A command that prints AWS credentials as JSON.", nouns.COMMAND),
    "gcpAuthRefresh": text("A command that renews Google Cloud credentials.", nouns.COMMAND),
    "otelHeadersHelper": text("A command that prints headers for telemetry.", nouns.COMMAND),
    "forceLoginMethod": choice("The only way to sign in.", "claudeai console gateway"),
    "autoUpdatesChannel": choice("Which releases it updates to.", "stable latest"),
    "minimumVersion": text("The oldest version that an update may go back to."),
    "defaultShell": choice("The shell for commands typed after !.", "bash powershell"),
    "teammateMode": choice("Where teammates are shown.", "auto in-process tmux iterm2"),
    "companyAnnouncements": texts("Messages, of which one is shown at each start."),
    "skipWebFetchPreflight": flag("If true, addresses are not checked against the block list."),
    "remoteControlAtStartup": flag("Whether Remote Control connects. A project can only turn it off."),
    "disableRemoteControl": flag("If true, Remote Control cannot be used."),
    "feedbackSurveyRate": number("How often the survey appears, from 0 to 1."),
    "theme": anything("The colours of the interface."),
    "tui": choice("How the interface is drawn.", "default fullscreen"),
    "viewMode": choice("How much of the transcript is shown.", "default verbose focus"),
    "editorMode": choice("The keys of the prompt.", "normal vim"),
    "verbose": flag("If true, tools' output is shown in full."),
    "showTurnDuration": flag("If false, the time that a turn took is not shown."),
    "spinnerTipsEnabled": flag("If false, no tips are shown while it works."),
    "spinnerTipsOverride": table("Tips of your own."),
    "spinnerVerbs": table("Words of your own for the spinner."),
    "prefersReducedMotion": flag("If true, there is less animation."),
    "terminalProgressBarEnabled": flag("If false, the terminal shows no progress bar."),
    "preferredNotifChannel": text("How the user is notified."),
    "voice": table("Dictation."),
}


def _each(keys: str, ignored: Ignored) -> dict[str, Ignored]:
    return dict.fromkeys(keys.split(), ignored)


_USER_ONLY = Ignored("is read only from user or managed settings", is_read_in_home=True)
_IGNORED = {
    **_each(
        """autoMode pluginConfigs skipAutoPermissionPrompt askUserQuestionTimeout dialogExpiry footerLinksRegexes
        spellcheck vimInsertModeRemaps processWrapper enableArtifact sshConfigs sandbox.filesystem.disabled
        sandbox.allowAppleEvents sandbox.ripgrep sandbox.network.strictAllowlist sandbox.network.tlsTerminate
        sandbox.credentials.allowPlaintextInject sandbox.credentials.awsPairs sandbox.credentials.sigv4""",
        _USER_ONLY,
    ),
    **_each(
        """claudeMd allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly
        strictKnownMarketplaces blockedMarketplaces strictPluginOnlyCustomization channelsEnabled
        allowedChannelPlugins requiredMinimumVersion requiredMaximumVersion policyHelper pluginTrustMessage
        forceRemoteSettingsRefresh disableSideloadFlags""",
        Ignored("is read only from managed settings"),
    ),
    **_each(
        """autoConnectIde autoInstallIdeExtension diffTool externalEditorContext permissionExplainerEnabled
        teammateDefaultModel""",
        Ignored("is read only from ~/.claude.json"),
    ),
    **_each(
        "allow ask deny defaultMode additionalDirectories disableBypassPermissionsMode",
        Ignored("belongs under permissions"),
    ),
    **_each("allowedTools permissions.allowedTools", Ignored("is no setting; the list is permissions.allow")),
    **_each("disallowedTools deniedTools", Ignored("is no setting; the list is permissions.deny")),
    "permissions.hooks": Ignored("belongs at the top of the file"),
    "mcpServers": Ignored("belongs in .mcp.json"),
    "permissions.defaultMode": _USER_ONLY._replace(values=("auto",)),
    "remoteControlAtStartup": _USER_ONLY._replace(values=("true",)),
    "effortLevel": Ignored("lasts for one session only and cannot be saved in settings", ("max",)),
}
_NOT_SHARED = _each(
    "useAutoModeDuringPlan skipDangerousModePermissionPrompt syncClaudeAiSkills",
    Ignored("is read from settings.local.json, not from the shared file", is_read_in_home=True),
)
_KNOWN_ELSEWHERE = {
    key: unlisted(f"This {ignored.reason}.")
    for key, ignored in (_IGNORED | _NOT_SHARED).items()
    if "." not in key and key not in _FIELDS
}

LOCAL = Contents(
    table("Claude Code's settings.", _FIELDS | _KNOWN_ELSEWHERE),
    hooks=HOOKS,
    has_permission_rules=True,
    ignored=_IGNORED,
)
SHARED = LOCAL._replace(ignored=_IGNORED | _NOT_SHARED)
PLUGIN = Contents(
    table("The settings that a plugin brings.", _FOR_PLUGINS),
    ignored=_each(
        "permissions hooks env statusLine mcpServers", Ignored("is not read from a plugin's settings")
    ),
)
