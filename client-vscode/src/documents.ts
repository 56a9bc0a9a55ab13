/** Which documents the server is told about, and which of them are worth starting it for. */

import * as vscode from "vscode";

export const MARKDOWN_LANGUAGES = ["markdown", "skill", "chatagent", "prompt", "instructions"];

/** The server decides by path which of these are agent files. */
export const DOCUMENTS = [
  ...[...MARKDOWN_LANGUAGES, "json", "jsonc", "yaml"].map((language) => ({ scheme: "file", language })),
  // Plain text in VS Code: TOML, and Cursor's rules outside .cursor/.
  { scheme: "file", pattern: "**/{*.toml,*.mdc,.cursorrules}" },
];

/** package.json activates the extension for the same ones. */
const AGENT_FILES = [
  "SKILL.md",
  "CLAUDE.md",
  "AGENTS.md",
  "GEMINI.md",
  "*.playbook.md",
  ".skill-lsp.yaml",
  ".mcp.json",
  ".lsp.json",
  "opencode.json",
  "opencode.jsonc",
  "gemini-extension.json",
  ".cursorrules",
  "hooks/hooks.json",
  ".vscode/mcp.json",
  ".github/copilot-instructions.md",
  ...[".agents", ".claude", ".claude-plugin", ".codex", ".cursor", ".gemini", ".opencode"].map(
    (folder) => `${folder}/**`,
  ),
];
const AGENT_FILES_PATTERN = `**/{${AGENT_FILES.join(",")}}`;

function isAgentFile(document: vscode.TextDocument): boolean {
  return vscode.languages.match({ scheme: "file", pattern: AGENT_FILES_PATTERN }, document) > 0;
}

export async function looksLikeAgentWorkspace(): Promise<boolean> {
  if (vscode.workspace.textDocuments.some(isAgentFile)) return true;
  return (await vscode.workspace.findFiles(AGENT_FILES_PATTERN, "**/node_modules/**", 1)).length > 0;
}

/** Any JSON file activates the extension, but a package.json is no reason to run Python. */
export function whenServerIsNeeded(start: () => void): vscode.Disposable {
  const needsServer = (document: vscode.TextDocument) =>
    MARKDOWN_LANGUAGES.includes(document.languageId) || isAgentFile(document);
  if (vscode.workspace.textDocuments.some(needsServer)) start();
  else void looksLikeAgentWorkspace().then((found) => found && start());
  return vscode.workspace.onDidOpenTextDocument((document) => needsServer(document) && start());
}
