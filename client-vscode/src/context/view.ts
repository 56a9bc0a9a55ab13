/** The What Loads view: what a chosen host gives its model when started in the active file's folder. */

import * as vscode from "vscode";
import type { Context } from "../protocol";
import type { Server } from "../server";
import { tokens } from "../wording";
import { type ContextRow, contextRows } from "./rows";

const VIEW = "skill-lsp.context";
const HOST_ROW = "host";
const CHOSEN_HOST = "host";

export class ContextView implements vscode.TreeDataProvider<ContextRow>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<ContextRow>;
  private readonly listeners: vscode.Disposable;
  /** Without one, the server takes the first workspace folder. */
  private folder: string | undefined;
  private openedFromHere: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    this.view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
    this.listeners = vscode.Disposable.from(
      server.onChange(({ isOutdated }) => isOutdated("context") && this.changed.fire()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor?.document.uri)),
    );
    this.follow(vscode.window.activeTextEditor?.document.uri);
  }

  async chooseHost(): Promise<void> {
    const hosts = await this.server.request("hosts", { uri: this.folder });
    const choices = hosts.map(({ id, name, inUse }) => ({
      id,
      label: name,
      description: inUse ? undefined : "not in use here",
    }));
    const choice = await vscode.window.showQuickPick(choices, { placeHolder: "Show what this host loads" });
    if (!choice) return;
    await this.memory.update(CHOSEN_HOST, choice.id);
    this.changed.fire();
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  /** The view stays on its folder, or each click would replace the rows under the pointer. */
  async open(uri: string, line?: number): Promise<void> {
    const file = vscode.Uri.parse(uri);
    this.openedFromHere = file.toString();
    const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    await vscode.window.showTextDocument(file, { selection, preserveFocus: true });
  }

  async getChildren(row?: ContextRow): Promise<ContextRow[]> {
    if (row) return row.children;
    try {
      const host = this.memory.get<string>(CHOSEN_HOST);
      const context = await this.server.request("context", { uri: this.folder, host });
      this.view.message = undefined;
      this.view.description = tokens(context.tokens);
      return [hostRow(context), ...contextRows(context)];
    } catch (error) {
      this.view.message = (error as Error).message;
      this.view.description = undefined;
      return [];
    }
  }

  getTreeItem(row: ContextRow): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(row.label, None);
    if (row.children.length) item.collapsibleState = row.isFolded ? Collapsed : Expanded;
    item.id = row.id;
    item.description = row.description;
    // A plain string, so that nothing from the workspace is rendered.
    item.tooltip = row.tooltip;
    if (row.icon) item.iconPath = new vscode.ThemeIcon(row.icon);
    if (row.id === HOST_ROW) item.command = { command: "skill-lsp.chooseHost", title: "Choose Host" };
    if (row.opens) {
      const { uri, line } = row.opens;
      item.command = { command: "skill-lsp.openLoaded", title: "Open", arguments: [uri, line] };
    }
    return item;
  }

  dispose(): void {
    this.listeners.dispose();
    this.view.dispose();
  }

  private follow(file: vscode.Uri | undefined): void {
    if (file?.scheme !== "file" || file.toString() === this.openedFromHere) return;
    this.openedFromHere = undefined;
    if (vscode.workspace.workspaceFolders && !vscode.workspace.getWorkspaceFolder(file)) return;
    const folder = vscode.Uri.joinPath(file, "..").toString();
    if (folder === this.folder) return;
    this.folder = folder;
    this.changed.fire();
  }
}

function hostRow({ hostName, folder }: Context): ContextRow {
  const place = folder === "." ? "the root" : `${folder}/`;
  return {
    id: HOST_ROW,
    label: hostName,
    description: `started in ${place}`,
    tooltip: `${hostName}, started in ${place}. Your home folder is not read.\n\nClick to choose another host.`,
    icon: "arrow-swap",
    children: [],
  };
}
