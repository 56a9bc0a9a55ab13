/** Makes a skill, command, agent, rule or plugin. The server chooses its place and writes it. */

import * as vscode from "vscode";
import type { Server } from "./server";

const KINDS = [
  { label: "skill", description: "Instructions that the agent loads when a task calls for them" },
  { label: "command", description: "A prompt that you start with /name" },
  { label: "agent", description: "A helper with a prompt and tools of its own" },
  { label: "rule", description: "Instructions that always apply" },
  { label: "plugin", description: "A package of these that others can install" },
];

export async function newFile(server: Server): Promise<void> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const near = active && vscode.workspace.getWorkspaceFolder(active) ? active : await someFolder();
  if (!near) return;
  const kind = (await vscode.window.showQuickPick(KINDS, { placeHolder: "What to make" }))?.label;
  if (!kind) return;
  const name = await vscode.window.showInputBox({
    prompt: `The ${kind}'s name, in lower case with hyphens`,
    placeHolder: "release-notes",
  });
  if (!name) return;
  const { uri, selection } = await server.request("new", { uri: near.toString(), kind, name: name.trim() });
  const { start, end } = selection;
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
    selection: new vscode.Range(start.line, start.character, end.line, end.character),
    preview: false,
  });
}

async function someFolder(): Promise<vscode.Uri | undefined> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error("Open a folder first.");
  return others.length ? (await vscode.window.showWorkspaceFolderPick())?.uri : first.uri;
}
