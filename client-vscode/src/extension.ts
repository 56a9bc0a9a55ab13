import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { ContextView } from "./context/view";
import { whenServerIsNeeded } from "./documents";
import { Inventory } from "./inventory";
import { Pages } from "./pages";
import { ReportPanel } from "./report/panel";
import { Server } from "./server";
import { SECTION } from "./settings";
import { offerPlainMarkdown } from "./skill-fields";
import { showHealth } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionPath);
  const pages = new Pages(server);
  const inventory = new Inventory(server);
  const loads = new ContextView(server, context.workspaceState);
  const report = new ReportPanel(server);
  context.subscriptions.push(
    pages,
    inventory,
    loads,
    report,
    showHealth(server),
    offerPlainMarkdown(),
    ...registerCommands(server, pages, inventory, loads, report),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const changed = (name: string) => change.affectsConfiguration(`${SECTION}.${name}`);
      if (changed("pythonPath") || changed("serverCommand")) void server.restart();
      else if (change.affectsConfiguration(SECTION)) void server.sendSettings();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    whenServerIsNeeded(() => void server.started()),
  );
  running = server;
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
