/** The Agent Files view: skills, commands, agents and bundles, with what each loads and costs. */

import * as vscode from "vscode";
import type { InventoryItem, Load } from "./protocol";
import type { Change, Server } from "./server";
import { tokens } from "./wording";

const KINDS = {
  skill: { heading: "Skills", icon: "lightbulb" },
  command: { heading: "Commands", icon: "terminal" },
  agent: { heading: "Agents", icon: "hubot" },
  bundle: { heading: "Bundles", icon: "package" },
};
const MOST_ROWS_UNFOLDED = 20;

export class Row extends vscode.TreeItem {
  constructor(
    id: string,
    label: string,
    readonly children: Row[] = [],
  ) {
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    super(label, children.length ? Collapsed : None);
    this.id = id;
  }

  opens(uri: string): void {
    this.resourceUri = vscode.Uri.parse(uri);
    this.command = { command: "vscode.open", title: "Open", arguments: [this.resourceUri] };
  }
}

export class Inventory implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<Row>;
  private readonly listener: vscode.Disposable;
  private items: Promise<Map<string, InventoryItem>> | undefined;

  constructor(private readonly server: Server) {
    this.view = vscode.window.createTreeView("skill-lsp.inventory", {
      treeDataProvider: this,
      showCollapseAll: true,
    });
    this.listener = server.onChange((change) => this.follow(change));
  }

  /** VS Code asks again only once the view is visible. */
  refresh(): void {
    this.items = undefined;
    this.changed.fire();
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (row) return row.children;
    try {
      this.items ??= this.fetch();
      const items = [...(await this.items).values()];
      this.view.message = undefined;
      return groupRows(items);
    } catch (error) {
      this.view.message = (error as Error).message;
      return [];
    }
  }

  dispose(): void {
    this.listener.dispose();
    this.view.dispose();
  }

  private async fetch(): Promise<Map<string, InventoryItem>> {
    const { items } = await this.server.request("inventory", {});
    return new Map(items.map((item) => [idOf(item), item]));
  }

  private async follow({ isOutdated, items }: Change): Promise<void> {
    if (isOutdated("inventory")) return this.refresh();
    if (!items.length) return;
    const known = await this.items?.catch(() => undefined);
    if (!known || !items.every((item) => known.has(idOf(item)))) return this.refresh();
    for (const item of items) known.set(idOf(item), item);
    this.changed.fire();
  }
}

/** The server spells the URI of an open file as we did, and others in its own way. */
function idOf({ kind, name, uri }: InventoryItem): string {
  return `${kind} ${name} ${vscode.Uri.parse(uri)}`;
}

function groupRows(items: InventoryItem[]): Row[] {
  return Object.entries(KINDS).flatMap(([kind, { heading }]) => {
    const members = items.filter((item) => item.kind === kind).sort((a, b) => a.name.localeCompare(b.name));
    if (!members.length) return [];
    const row = new Row(kind, heading, members.map(itemRow));
    row.description = String(members.length);
    if (members.length <= MOST_ROWS_UNFOLDED) row.collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
    return [row];
  });
}

function itemRow(item: InventoryItem): Row {
  const id = idOf(item);
  const loads = item.loads.map((load) => loadRow(id, load));
  const row = new Row(id, item.name, loads);
  const isBundle = item.kind === "bundle";
  const cost = isBundle
    ? `${tokens(item.totalTokens)} in all`
    : `${tokens(item.tokens)}${loads.length ? `, ${tokens(item.totalTokens)} with its imports` : ""}`;
  row.description = tokens(item.totalTokens);
  // A plain string, so that nothing in a description is rendered.
  row.tooltip = [item.path, item.description, `${cost} (estimated)`].filter(Boolean).join("\n\n");
  row.iconPath = new vscode.ThemeIcon(KINDS[item.kind].icon);
  row.contextValue = isBundle ? "bundle" : "invocable";
  if (isBundle) row.resourceUri = vscode.Uri.parse(item.uri);
  else row.opens(item.uri);
  return row;
}

function loadRow(parentId: string, load: Load): Row {
  const slash = load.path.lastIndexOf("/");
  const row = new Row(`${parentId} ${load.uri}`, load.path.slice(slash + 1));
  row.description = `${tokens(load.tokens)}${slash > 0 ? ` · ${load.path.slice(0, slash)}` : ""}`;
  row.tooltip = load.path;
  row.opens(load.uri);
  return row;
}
