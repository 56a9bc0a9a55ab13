/** The What Loads view and the lens of readers, on the monorepo that has all six hosts. */

import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scenariosIn } from "./scenarios";
import { eventually } from "./waiting";
import type { Workbench } from "./workbench";
import { writeFiles } from "./workspace";

const scenario = scenariosIn("orchard", (folder) =>
  cpSync("../fixtures/monorepo", folder, { recursive: true }),
);

const rows = (code: Workbench) =>
  code.page.getByRole("tree", { name: "What Loads" }).locator(".monaco-list-row");

async function choose(code: Workbench, host: string): Promise<void> {
  await code.run("Skill LSP: Show What a Host Loads");
  await code.page.getByPlaceholder("Show what this host loads").waitFor();
  await code.pick(host, host);
  await code.sees(rows(code).first(), new RegExp(host));
}

/** Waits for these files, each with a cost, under "At the start". */
function startsWith(code: Workbench, ...expected: string[]): Promise<void> {
  return eventually(async () => {
    const drawn = await rows(code).evaluateAll((elements) =>
      elements.map((row) => ({
        index: Number(row.getAttribute("data-index")),
        name: row.querySelector(".label-name")?.textContent ?? "",
        folder: row.querySelector(".label-description")?.textContent ?? "",
      })),
    );
    const files = drawn.sort((a, b) => a.index - b.index).slice(2);
    const end = files.findIndex(({ name }) => !/^\s*[\d.]+k?\s/.test(name));
    const paths = files.slice(0, end).map(({ name, folder }) => join(folder, name.split(/\s/).at(-1) ?? ""));
    assert.deepEqual(paths, expected);
  });
}

const FROM_THE_ROOT = ["CLAUDE.md", "AGENTS.md", "docs/style.md"];

scenario("what loads from the root, with each cost in sight", async ({ code }) => {
  await code.open("CLAUDE.md");
  await choose(code, "Claude Code");
  await startsWith(code, ...FROM_THE_ROOT);
  const sidebar = await code.page.locator(".part.sidebar").boundingBox();
  const label = await rows(code).filter({ hasText: "style.md" }).locator(".label-name").boundingBox();
  assert.ok(sidebar && label && label.x + label.width < sidebar.x + sidebar.width);
});

scenario("what loads from web, where a click on a row keeps the folder", async ({ code }) => {
  await choose(code, "Claude Code");
  await code.open("web/src/Basket.tsx");
  await startsWith(code, ...FROM_THE_ROOT, "web/CLAUDE.md", "web/AGENTS.md");
  await rows(code).filter({ hasText: "style.md" }).click();
  await code.showing("docs/style.md");
  await code.sees(code.editor.locator(".codelens-decoration"), /Claude Code/);
  await code.sees(rows(code).first(), /started in web\/src\//);
});

scenario("what loads from api for another host, and why not the rest", async ({ code }) => {
  await code.open("api/orders.py");
  await choose(code, "Codex");
  await startsWith(code, "AGENTS.md", "api/AGENTS.override.md");
  const hidden = rows(code).filter({ hasText: /^AGENTS\.md\s*api$/ });
  await code.pointAt(hidden, /AGENTS\.override\.md hides it/);
});

scenario("what loads follows unsaved edits and changes on disk", async ({ code, folder }) => {
  await choose(code, "Claude Code");
  await code.open("web/CLAUDE.md");
  await code.editor.click();
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("@../docs/testing.md\n");
  const fromWeb = ["web/CLAUDE.md", "web/AGENTS.md", "docs/testing.md"];
  await startsWith(code, ...FROM_THE_ROOT, ...fromWeb);

  writeFiles(folder, { "docs/testing.md": "Run the tests before each commit.\n".repeat(300) });
  await code.sees(rows(code).filter({ hasText: "testing.md" }), /\d\.\dk/);
  await code.sees(code.editor.locator(".codelens-decoration"), /~\d,\d\d\d with 2 imports/);
  rmSync(join(folder, "docs/style.md"));
  await startsWith(code, "CLAUDE.md", "AGENTS.md", ...fromWeb);
});

scenario("the lens says who reads a file, and opens the reasons", async ({ code }) => {
  await code.open("api/AGENTS.md");
  const lens = code.editor.locator(".codelens-decoration a", { hasText: /; not .*Codex/ });
  await code.follow(lens, code.beside);
  await code.sees(code.beside, /Codex: not loaded\s+api\/AGENTS\.override\.md hides it/);
});
