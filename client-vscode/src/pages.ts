/** Read-only pages that the server writes: a rule's explanation, an expanded prompt, a scorecard, a file's readers. */

import { posix } from "node:path";
import * as vscode from "vscode";
import type { DocumentLink } from "vscode-languageclient";
import type { Page } from "./protocol";
import { linkTo } from "./report/markup";
import type { Change, Server } from "./server";

const SCHEME = "skill-lsp";
const FILE_PAGES = ["render", "scorecard", "readers"] as const;

type Request = "explain" | (typeof FILE_PAGES)[number];

export class Pages
  implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider, vscode.Disposable
{
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly links = new Map<string, DocumentLink[]>();
  private readonly registrations: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.registrations = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.links.delete(uri.toString())),
      server.onChange((change) => this.refresh(change)),
    );
  }

  async showRule(rule: string): Promise<void> {
    await vscode.commands.executeCommand(
      "markdown.showPreviewToSide",
      pageUri("explain", rule, `${rule}.md`),
    );
  }

  /** As source and not as a preview, which would hide tags and fetch the prompt's images. */
  showPrompt(file: vscode.Uri): Promise<void> {
    return this.showBeside(pageUri("render", file.toString(), `${titleOf(file)} (expanded).md`));
  }

  showScorecard(file: vscode.Uri): Promise<void> {
    return this.showBeside(pageUri("scorecard", file.toString(), `${titleOf(file)} (scorecard)`));
  }

  showReaders(file: vscode.Uri): Promise<void> {
    return this.showBeside(pageUri("readers", file.toString(), `${titleOf(file)} (readers)`));
  }

  async provideTextDocumentContent(page: vscode.Uri): Promise<string> {
    // Otherwise an open page would go on showing a file that has since been deleted.
    const { text, links } = await this.fetch(page).catch((error: Error): Page => ({ text: error.message }));
    this.links.set(page.toString(), links ?? []);
    return text;
  }

  provideDocumentLinks({ uri }: vscode.TextDocument): vscode.DocumentLink[] {
    return (this.links.get(uri.toString()) ?? []).map(toLink);
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private async fetch({ authority, query: subject }: vscode.Uri): Promise<Page> {
    const request = FILE_PAGES.find((name) => name === authority);
    if (request) return this.server.request(request, { uri: subject });
    return { text: (await this.server.request("explain", { rule: subject })).markdown };
  }

  private async showBeside(page: vscode.Uri): Promise<void> {
    await vscode.window.showTextDocument(page, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  private refresh(change: Change): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME && change.isOutdated(uri.authority, uri.query)) this.changed.fire(uri);
    }
  }
}

/** Through our own command, so that the file does not open in the page's place. */
function toLink({ range: { start, end }, target = "", tooltip }: DocumentLink): vscode.DocumentLink {
  const [file = "", line = "1"] = target.split("#L");
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  const link = new vscode.DocumentLink(range, vscode.Uri.parse(linkTo(file, Number(line))));
  link.tooltip = tooltip;
  return link;
}

function pageUri(request: Request, subject: string, title: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, authority: request, path: `/${title}`, query: subject });
}

function titleOf(file: vscode.Uri): string {
  const { dir, base, name } = posix.parse(file.path);
  return base === "SKILL.md" ? posix.basename(dir) : name;
}
