/** Shows the server's health: a status bar item, and a message when it cannot run. */

import * as vscode from "vscode";
import { looksLikeAgentWorkspace } from "./documents";
import type { Health, Server } from "./server";
import { counted, withoutLinks } from "./wording";

const MENU = [
  { label: "$(warning) Show Problems", command: "workbench.actions.view.problems" },
  { label: "$(layers) Show What Loads", command: "skill-lsp.context.focus" },
  { label: "$(list-tree) Show Agent Files", command: "skill-lsp.inventory.focus" },
  { label: "$(book) Explain a Rule", command: "skill-lsp.explainRule" },
  { label: "$(gear) Open Settings", command: "skill-lsp.openSettings" },
  { label: "$(output) Show Log", command: "skill-lsp.showLog" },
  { label: "$(debug-restart) Restart Server", command: "skill-lsp.restart" },
];
const REMEDIES = {
  "Open Settings": "skill-lsp.openSettings",
  "Show Log": "skill-lsp.showLog",
  "Restart Server": "skill-lsp.restart",
};

/** Opening a README activates the extension anywhere, so it shows nothing until there are agent files. */
export function showHealth(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Skill LSP";
  item.command = "skill-lsp.showMenu";
  let hasAgentFiles = false;
  const listener = server.onHealth(async (health) => {
    const stopped = health.state === "stopped";
    [item.text, item.tooltip] = describe(health);
    item.backgroundColor = stopped ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (health.state === "ready") hasAgentFiles = health.files > 0;
    else if (health.state === "indexing") hasAgentFiles ||= health.files > 0;
    setContext("running", !stopped);
    setContext("hasAgentFiles", hasAgentFiles && !stopped);
    if (stopped) hasAgentFiles ||= await looksLikeAgentWorkspace();
    if (!hasAgentFiles) return item.hide();
    item.show();
    if (stopped) await offerRemedies(health.reason);
  });
  return vscode.Disposable.from(item, listener);
}

export async function showMenu(): Promise<void> {
  const choice = await vscode.window.showQuickPick(MENU, { title: "Skill LSP" });
  if (choice) await vscode.commands.executeCommand(choice.command);
}

function describe(health: Health): [text: string, tooltip: string] {
  switch (health.state) {
    case "starting":
      return ["$(loading~spin) Skills", "Skill LSP is starting"];
    case "indexing":
      return ["$(loading~spin) Skills", "Skill LSP is indexing the workspace"];
    case "stopped":
      return ["$(circle-slash) Skills", `Skill LSP: ${health.reason}`];
    case "ready": {
      const { files, errors, warnings } = health;
      return [
        errors + warnings ? `Skills $(error) ${errors} $(warning) ${warnings}` : "$(check) Skills",
        `Skill LSP: ${counted(errors, "error")} and ${counted(warnings, "warning")} in ${counted(files, "agent file")}`,
      ];
    }
  }
}

function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `skill-lsp.${name}`, value);
}

async function offerRemedies(reason: string): Promise<void> {
  const titles = Object.keys(REMEDIES) as (keyof typeof REMEDIES)[];
  const choice = await vscode.window.showErrorMessage(`Skill LSP: ${withoutLinks(reason)}`, ...titles);
  if (choice) await vscode.commands.executeCommand(REMEDIES[choice]);
}
