/** The commands of the palette, the Agent Files view and the server's code lenses. */

import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient";
import type { ContextView } from "./context/view";
import { type Inventory, Row } from "./inventory";
import { newFile } from "./new-file";
import type { Pages } from "./pages";
import type { ReportPanel } from "./report/panel";
import type { Server } from "./server";
import { openSkillsAsMarkdown } from "./skill-fields";
import { showMenu } from "./status";
import { withoutLinks } from "./wording";

/** A lens passes a string, a menu a URI or a row, and the palette nothing. */
type Target = string | vscode.Uri | Row | undefined;

export function registerCommands(
  server: Server,
  pages: Pages,
  inventory: Inventory,
  loads: ContextView,
  report: ReportPanel,
): vscode.Disposable[] {
  const commands: Record<string, (...args: never[]) => unknown> = {
    restart: () => server.restart(),
    showLog: () => server.log.show(),
    showMenu,
    openSettings: () => vscode.commands.executeCommand("workbench.action.openSettings", "skill-lsp."),
    fixAll,
    new: () => newFile(server),
    explainRule: async (rule?: string) => {
      const chosen = rule ?? (await pickRule(server));
      if (chosen) await pages.showRule(chosen);
    },
    showPrompt: (target: Target) => pages.showPrompt(fileOf(target)),
    showScorecard: (target: Target) => pages.showScorecard(fileOf(target)),
    showReaders: (target: Target) => pages.showReaders(fileOf(target)),
    showReport: (target: Target) => report.show(target ? fileOf(target) : undefined),
    showReferences,
    openLocation,
    chooseHost: () => loads.chooseHost(),
    openLoaded: (uri: string, line?: number) => loads.open(uri, line),
    openSkillsAsMarkdown,
    refreshInventory: () => inventory.refresh(),
  };
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`skill-lsp.${name}`, async (...args: never[]) => {
      try {
        await run(...args);
      } catch (error) {
        void vscode.window.showErrorMessage(`Skill LSP: ${withoutLinks((error as Error).message)}`);
      }
    }),
  );
}

function fileOf(target?: Target): vscode.Uri {
  if (typeof target === "string") return vscode.Uri.parse(target);
  const uri =
    target instanceof Row ? target.resourceUri : (target ?? vscode.window.activeTextEditor?.document.uri);
  if (uri?.scheme !== "file")
    throw new Error("Open a saved skill, command, agent or other agent file first.");
  return uri;
}

async function fixAll(): Promise<void> {
  const [action] = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    fileOf(),
    new vscode.Range(0, 0, 0, 0),
    "source.fixAll.skill-lsp",
    1,
  );
  if (!action?.edit && !action?.command) {
    void vscode.window.showInformationMessage("Skill LSP: there is no safe edit to make in this file.");
    return;
  }
  if (action.edit && !(await vscode.workspace.applyEdit(action.edit))) {
    throw new Error("The fixes could not be applied. The file may have changed, or be read-only.");
  }
  if (action.command) {
    await vscode.commands.executeCommand(action.command.command, ...(action.command.arguments ?? []));
  }
}

/** The rules that report on the cursor's line come first. */
async function pickRule(server: Server): Promise<string | undefined> {
  const here = rulesAtCursor();
  const choices = (await server.request("rules", {}))
    .map(({ id, name, summary }) => ({ label: id, description: name, detail: summary }))
    .sort((a, b) => Number(here.has(b.label)) - Number(here.has(a.label)));
  const options = {
    placeHolder: "A rule's ID, name or subject",
    matchOnDescription: true,
    matchOnDetail: true,
  };
  return (await vscode.window.showQuickPick(choices, options))?.label;
}

function rulesAtCursor(): Set<unknown> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return new Set();
  const { line } = editor.selection.active;
  return new Set(
    vscode.languages
      .getDiagnostics(editor.document.uri)
      .filter(({ range }) => range.start.line <= line && line <= range.end.line)
      .map(({ code }) => (typeof code === "object" ? code.value : code)),
  );
}

async function showReferences(uri: string, position: Position, locations: Location[]): Promise<void> {
  const at = ({ line, character }: Position) => new vscode.Position(line, character);
  const places = locations.map(
    ({ uri, range }) =>
      new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(at(range.start), at(range.end))),
  );
  await vscode.commands.executeCommand("editor.action.showReferences", fileOf(uri), at(position), places);
}

async function openLocation(uri: string, line: number): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(fileOf(uri), { selection, viewColumn: vscode.ViewColumn.One });
}
