/** VS Code checks every SKILL.md against Copilot's fields, and so calls Claude Code's unsupported. */

import * as vscode from "vscode";

const OPEN_AS_MARKDOWN = "skill-lsp.openSkillsAsMarkdown";

const UNSUPPORTED = /'(allowed-tools|model|context|agent|hooks)' is not supported in skill files/;

export function offerPlainMarkdown(): vscode.Disposable {
  return vscode.languages.registerCodeActionsProvider(
    { scheme: "file", language: "skill" },
    { provideCodeActions: (_document, _range, { diagnostics }) => diagnostics.flatMap(actionsFor) },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
}

function actionsFor(diagnostic: vscode.Diagnostic): vscode.CodeAction[] {
  const field = UNSUPPORTED.exec(diagnostic.message)?.[1];
  if (!field || diagnostic.source === "skill-lsp") return [];
  const title = `Claude Code supports ${field}: turn off VS Code's check of skills`;
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnostic];
  action.command = { command: OPEN_AS_MARKDOWN, title };
  return [action];
}

/** That check has no setting of its own, but runs only on files of the language `skill`. */
export async function openSkillsAsMarkdown(): Promise<void> {
  const files = vscode.workspace.getConfiguration("files");
  const known = files.inspect<Record<string, string>>("associations");
  const inWorkspace = Boolean(vscode.workspace.workspaceFolders?.length);
  const associations = inWorkspace ? known?.workspaceValue : known?.globalValue;
  await files.update("associations", { ...associations, "SKILL.md": "markdown" }, !inWorkspace);
}
