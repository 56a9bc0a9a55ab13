/** The tab that shows the architecture report and keeps it up to date. */

import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import type { BundleReport } from "../protocol";
import type { Server } from "../server";
import { OPEN_COMMAND } from "./markup";
import { NO_BUNDLE, reportPage } from "./page";

export class ReportPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private bundle: vscode.Uri | undefined;
  // One nonce for the panel's life: an unchanged report is then the same page, and is not reloaded.
  private readonly nonce = randomBytes(16).toString("hex");
  private readonly listener: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listener = server.onChange(({ isOutdated }) => isOutdated("report") && this.refresh());
  }

  /** Without a bundle, reports on every one in the workspace. */
  async show(bundle?: vscode.Uri): Promise<void> {
    const progress = { location: vscode.ProgressLocation.Window, title: "Reviewing the architecture" };
    const reports = await vscode.window.withProgress(progress, () => this.fetch(bundle));
    if (!reports.length) {
      void offerWhatLoads();
      return;
    }
    this.bundle = bundle;
    this.panel ??= this.createPanel();
    this.panel.webview.html = reportPage(reports, this.nonce);
    this.panel.reveal();
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "skill-lsp.report",
      "Architecture Report",
      vscode.ViewColumn.Active,
      {
        enableScripts: false,
        enableCommandUris: [OPEN_COMMAND],
        enableFindWidget: true,
        localResourceRoots: [],
      },
    );
    panel.onDidChangeViewState(() => this.refresh());
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    return panel;
  }

  private async fetch(bundle?: vscode.Uri): Promise<BundleReport[]> {
    return (await this.server.request("report", bundle ? { uri: bundle.toString() } : {})).reports;
  }

  private async refresh(): Promise<void> {
    if (!this.panel?.visible) return;
    try {
      const reports = await this.fetch(this.bundle);
      if (this.panel) this.panel.webview.html = reportPage(reports, this.nonce);
    } catch (error) {
      this.server.log.warn(`The architecture report is out of date: ${(error as Error).message}`);
    }
  }
}

async function offerWhatLoads(): Promise<void> {
  if (await vscode.window.showInformationMessage(`Skill LSP: ${NO_BUNDLE}`, "Show What Loads")) {
    await vscode.commands.executeCommand("skill-lsp.context.focus");
  }
}
