/** Hosts' configuration files, beside VS Code's own support for JSON. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scenariosIn } from "./scenarios";
import { BRIEFLY, eventually } from "./waiting";
import type { Workbench } from "./workbench";
import { writeFiles } from "./workspace";

const SETTINGS = ".claude/settings.json";
const GUARD = ".claude/hooks/guard.sh";

const scenario = scenariosIn("press", (folder) =>
  writeFiles(folder, {
    [SETTINGS]: "{\n  \n}\n",
    [GUARD]: "#!/bin/sh\n",
    ".codex/config.toml": "",
    ".skill-lsp.yaml": "",
    ".vscode/mcp.json":
      '{\n  "servers": {\n    "logs": { "command": "sh", "args": [".claude/hooks/guard.sh"] }\n  }\n}\n',
  }),
);

/** Types the start of an item, and takes it from the list. */
async function choose(code: Workbench, typed: string, label: string): Promise<void> {
  await code.page.keyboard.type(typed);
  const row = code.page
    .locator(".suggest-widget.visible .monaco-list-row")
    .filter({ has: code.page.getByText(label, { exact: true }) });
  await eventually(async () => {
    await code.page.keyboard.press("Escape");
    await code.page.keyboard.press("Control+Space");
    await row.first().click(BRIEFLY);
  });
}

scenario("configuration: a permission rule and a hook from completion", async ({ code, folder }) => {
  await code.open(SETTINGS);
  await code.goTo(2, 3);
  await choose(code, '"perm', "permissions");
  await choose(code, "de", "deny");
  await choose(code, '"Ba', "Bash(…)");
  await choose(code, "git p", "git push *");
  await code.goTo(1, 2);
  await code.page.keyboard.press("Enter");
  await choose(code, "hoo", "hooks");
  await choose(code, '"PreT', "PreToolUse");
  await choose(code, "Ba", "Bash");
  await code.goTo(9, 1);
  await code.page.keyboard.press("End");
  await code.page.keyboard.press("ArrowLeft");
  await choose(code, "guard", GUARD);
  await code.saveAll();
  const handler = { type: "command", command: `"\${CLAUDE_PROJECT_DIR}"/${GUARD}` };
  assert.deepEqual(JSON.parse(readFileSync(join(folder, SETTINGS), "utf8")), {
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [handler] }] },
    permissions: { deny: ["Bash(git push *)"] },
  });
});

scenario("configuration: TOML and our own settings complete too", async ({ code }) => {
  await code.open(".codex/config.toml");
  await choose(code, "sandbox_m", "sandbox_mode");
  await choose(code, "read", "read-only");
  await code.sees(code.editor, /sandbox_mode = "read-only"/);
  await code.open(".skill-lsp.yaml");
  await choose(code, "pre", "preset");
  await choose(code, "def", "default");
  await code.sees(code.editor, /preset: default/);
});

scenario("configuration: hover and definition in a file that VS Code knows too", async ({ code }) => {
  await code.open(".vscode/mcp.json");
  await code.hoverAt(3, 18, /The program to start/);
  await code.page.keyboard.press("Escape");
  await code.goTo(3, 50);
  await code.page.keyboard.press("F12");
  await code.showing(GUARD);
});
