/** The places that a rename left, for the user to judge. */

import * as vscode from "vscode";
import type { Leftovers } from "./protocol";
import { withoutLinks } from "./wording";

export async function showLeftovers({ message, locations }: Leftovers): Promise<void> {
  const [first] = locations;
  if (!first || !(await vscode.window.showWarningMessage(withoutLinks(message), "Show Them"))) return;
  await vscode.commands.executeCommand("skill-lsp.showReferences", first.uri, first.range.start, locations);
}
