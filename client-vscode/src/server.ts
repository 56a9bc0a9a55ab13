/** The running language server: starts, restarts and stops it, and carries requests to it. */

import { homedir } from "node:os";
import { delimiter } from "node:path";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { DOCUMENTS, MARKDOWN_LANGUAGES } from "./documents";
import { chooseLaunch, type Launch, USUAL_FOLDERS } from "./launch";
import { showLeftovers } from "./leftovers";
import { CAPABILITIES, type Changed, type InventoryItem, type Requests, type Status } from "./protocol";
import { launchSettings, SECTION, serverSettings } from "./settings";

const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, [SECTION]: CAPABILITIES };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

export type Health = Status | { state: "starting" } | { state: "stopped"; reason: string };

/** What views must ask for again, and the items of the inventory that they need not ask for. */
export interface Change {
  isOutdated(request: string, uri?: string): boolean;
  items: InventoryItem[];
}

export class Server {
  readonly log = vscode.window.createOutputChannel("Skill LSP", { log: true });
  private readonly healthChanged = new vscode.EventEmitter<Health>();
  readonly onHealth = this.healthChanged.event;
  private readonly changed = new vscode.EventEmitter<Change>();
  readonly onChange = this.changed.event;
  private client: LanguageClient | undefined;
  private lastRestart: Promise<void> | undefined;

  constructor(private readonly extensionFolder: string) {}

  /** Starts the server if that has never been tried. */
  started(): Promise<void> {
    return this.lastRestart ?? this.restart();
  }

  /** Restarts queue up, so that quick changes of settings never leave two servers running. */
  restart(): Promise<void> {
    this.lastRestart = Promise.resolve(this.lastRestart).then(async () => {
      await this.stop();
      await this.start().catch((error) => this.reportStopped(error?.message ?? String(error)));
    });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop cleanly: ${error}`));
  }

  async request<Name extends keyof Requests>(
    name: Name,
    params: Requests[Name]["params"],
  ): Promise<Requests[Name]["result"]> {
    await this.started();
    if (!this.client?.isRunning()) throw new Error('The server is not running. See "Skill LSP: Show Log".');
    return this.client.sendRequest(`skill-lsp/${name}`, params);
  }

  async sendSettings(): Promise<void> {
    await this.lastRestart;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: currentSettings(),
    });
  }

  private async start(): Promise<void> {
    this.healthChanged.fire({ state: "starting" });
    const launch = await this.chooseLaunch();
    this.log.info(`Starting ${[launch.command, ...launch.args].join(" ")}`);
    const client = new LanguageClient(SECTION, "Skill LSP", launch, {
      documentSelector: DOCUMENTS,
      initializationOptions: currentSettings,
      outputChannel: this.log,
      middleware: {
        // VS Code outlines Markdown itself, and would show every heading twice.
        provideDocumentSymbols: (document, token, next) =>
          MARKDOWN_LANGUAGES.includes(document.languageId) ? null : next(document, token),
      },
    });
    client.onNotification("skill-lsp/status", (status: Status) => this.healthChanged.fire(status));
    client.onNotification("skill-lsp/changed", ({ outdated, items }: Changed) => {
      const isOutdated = (request: string, uri?: string) =>
        outdated.some((each) => each.request === request && (each.uri === null || each.uri === uri));
      this.changed.fire({ isOutdated, items });
    });
    client.onNotification("skill-lsp/leftovers", showLeftovers);
    client.registerFeature(OWN_CAPABILITIES);
    this.client = client;
    await client.start();
    this.outdateEverything();
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Starting) this.healthChanged.fire({ state: "starting" });
      if (newState === State.Running) this.outdateEverything();
      // After a crash the client starts the server again at once, up to a limit. Only the last stop is news.
      setImmediate(() => {
        if (client === this.client && client.needsStart()) this.reportStopped("The server keeps stopping.");
      });
    });
  }

  /** A new server does not know what the old one was asked. */
  private outdateEverything(): void {
    this.changed.fire({ isOutdated: () => true, items: [] });
  }

  private chooseLaunch(): Promise<Launch> {
    const trusted = vscode.workspace.isTrusted;
    return chooseLaunch(launchSettings(vscode.workspace.getConfiguration(SECTION), trusted), {
      trusted,
      home: homedir(),
      windowsShell: process.platform === "win32" ? (process.env.ComSpec ?? "cmd.exe") : undefined,
      extensionFolder: this.extensionFolder,
      workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
      searchFolders: [...(process.env.PATH ?? "").split(delimiter), ...USUAL_FOLDERS],
    });
  }

  private reportStopped(reason: string): void {
    this.log.error(reason);
    this.healthChanged.fire({ state: "stopped", reason });
  }
}

function currentSettings(): object {
  return {
    [SECTION]: serverSettings(vscode.workspace.getConfiguration(SECTION), vscode.workspace.isTrusted),
  };
}
