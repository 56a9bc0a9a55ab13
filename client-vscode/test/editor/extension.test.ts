/** The built .vsix in real VS Code. The workspace stays untrusted until the last tests. */

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scenariosIn } from "./scenarios";
import { eventually } from "./waiting";
import type { Workbench } from "./workbench";
import { BY_LANGUAGE, FILES, writeFiles } from "./workspace";

const inHarbour = scenariosIn("harbour", (folder) => writeFiles(folder, FILES));
let code: Workbench;
let folder: string;

function scenario(name: string, steps: () => Promise<void>): void {
  inHarbour(name, (session) => {
    ({ code, folder } = session);
    return steps();
  });
}

const read = (path: string) => readFileSync(join(folder, path), "utf8");
const squiggles = (severity: string) => code.editor.locator(`.squiggly-${severity}`);

function isSaved(path: string, text: string | undefined): Promise<void> {
  return eventually(async () => {
    await code.saveAll();
    assert.equal(read(path), text);
  });
}

scenario("a broken link in a SKILL.md has a squiggle, the rule's hover and a quick fix", async () => {
  const path = ".claude/skills/berths/SKILL.md";
  await code.open(path);
  await squiggles("error").first().waitFor({ state: "attached" });
  await code.hoverAt(8, 25, /REF-02.*broken-link.*Why/s);
  await code.quickFix("references/plan.md");
  await isSaved(path, FILES[path]?.replace("plann", "plan"));
  await squiggles("error").first().waitFor({ state: "detached" });
});

scenario("files of all five Markdown languages and JSON are served; a README is left alone", async () => {
  for (const [language, path] of Object.entries(BY_LANGUAGE)) {
    await code.open(path);
    await code.page.locator(`.editor-instance[data-mode-id^="${language}"]`).waitFor();
    // Closed files have errors too. Only an edit shows that the server follows the buffer.
    const before = await code.errorCount();
    await code.page.keyboard.press("Control+A");
    await code.page.keyboard.insertText(
      language === "json" ? "{}" : (FILES[path]?.replace(/See .*/, "Be brief.") ?? ""),
    );
    await eventually(async () => assert.equal(await code.errorCount(), before - 1, language));
  }
  await code.open("README.md");
  await code.sees(code.editor, /the notes/);
  assert.equal(await code.editor.locator('[class*="squiggly"], .codelens-decoration a').count(), 0);
});

scenario("a mistake typed into .skill-lsp.yaml is shown at its line", async () => {
  await code.open(".skill-lsp.yaml");
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("exclud: []");
  await code.hoverAt(2, 3, /exclude/);
  await code.run("File: Revert File");
});

scenario("go to definition follows an @ reference", async () => {
  await code.open("CLAUDE.md");
  await code.goTo(3, 12);
  await code.page.keyboard.press("F12");
  await code.showing("docs/style.md");
});

scenario("renaming a file in the Explorer updates what refers to it", async () => {
  await code.open("docs/shipping.md");
  await code.run("File: Reveal Active File in Explorer View");
  await code.page
    .locator(".explorer-folders-view .monaco-list-row.focused", { hasText: "shipping.md" })
    .waitFor();
  await code.page.locator(".explorer-folders-view .monaco-list:focus").press("F2");
  const name = code.page.locator(".explorer-folders-view input");
  await name.fill("releasing.md");
  await name.press("Enter");
  await code.page.locator(".monaco-dialog-box").getByRole("button", { name: "OK" }).click();
  for (const path of ["CLAUDE.md", ".claude/commands/ship.md"]) {
    await isSaved(path, FILES[path]?.replace("shipping.md", "releasing.md"));
  }
  await eventually(() => assert.equal(read("docs/releasing.md"), FILES["docs/shipping.md"]));
});

scenario("renaming a skill saves every file, lists what is left, and is undone in one step", async () => {
  const touched = Object.keys(FILES).filter((path) => /buoys|patrol\.md/.test(path));
  await code.open(".claude/skills/buoys/SKILL.md");
  await code.goTo(2, 9);
  await code.page.keyboard.press("F2");
  const name = code.page.locator(".rename-box input:visible");
  await name.fill("beacons");
  await name.press("Enter");
  await code.showing(".claude/skills/beacons/SKILL.md");
  await eventually(() => {
    assert.match(read(".claude/skills/beacons/SKILL.md"), /^name: beacons$/m);
    assert.match(read(".claude/skills/beacons/references/colours.md"), /Run \/beacons after/);
    assert.match(read(".claude/commands/patrol.md"), /the `beacons` skill/);
  });
  const toasts = code.page.locator(".notifications-toasts");
  await code.sees(toasts, /leaves buoys in 1 place/);

  // The disk is ahead of VS Code, which loses the undone text if its own save is still under way.
  await code.saved();
  await code.page.keyboard.press("Control+Z");
  await code.showing(".claude/skills/buoys/SKILL.md");
  for (const path of touched) await isSaved(path, FILES[path]);

  await code.run("Notifications: Show Notifications");
  await code.page.getByRole("button", { name: "Show Them" }).click();
  await code.sees(code.page.locator(".peekview-widget"), /SKILL = "buoys"/);
});

scenario("Enter inserts the completion that starts with what was typed, over the rest of it", async () => {
  const path = ".claude/commands/draft.md";
  const complete = async (typed: string, first: RegExp) => {
    await code.page.keyboard.type(typed);
    await code.page.keyboard.press("Control+Space");
    await code.sees(code.page.locator(".suggest-widget.visible .monaco-list-row.focused"), first);
    await code.page.keyboard.press("Enter");
  };
  await code.open(path);
  await code.goTo(3, 1);
  await code.page.keyboard.press("Control+Shift+Enter");
  await complete("allow", /^allowed-tools/);
  await complete("Rea", /^Read\b/);
  await code.page.keyboard.press("Control+End");
  await complete("@notes/guide", /^notes\/guide\.md/);
  await code.page.keyboard.insertText("\n@notes/guide.md");
  await code.goTo(8, "@notes/gu".length + 1);
  await complete("", /^notes\/guide\.md/);
  const expected =
    "---\ndescription: Draft\nallowed-tools: Read\n---\n\n# Draft\n@notes/guide.md\n@notes/guide.md";
  await isSaved(path, expected);
});

scenario("the Agent Files view shows what a command loads and costs", async () => {
  await code.page.locator(".activitybar").getByRole("tab", { name: "Agent Files" }).click();
  const view = code.page.getByRole("tree", { name: "Agent Files" });
  await code.sees(view, /Skills.*berths.*Commands.*review.*Agents.*auditor.*Bundles.*knots/s);
  const row = (label: string) => view.locator(".monaco-list-row", { hasText: label });
  await code.sees(row("review"), /~\d+ tokens/);
  await row("review").locator(".monaco-tl-twistie").click();
  await row("style.md").click();
  await code.showing("docs/style.md");
});

scenario("the expanded prompt holds the imported text", async () => {
  await code.open(".claude/commands/review.md");
  await code.run("Skill LSP: Show Expanded Prompt");
  await code.sees(code.beside, /Name a function after what it returns/);
});

scenario("one action turns the checklist on, whose lens then opens the scorecard", async () => {
  await code.open(".claude/commands/review.md");
  const lenses = code.editor.locator(".codelens-decoration a");
  await lenses.filter({ hasText: /tokens/ }).waitFor();
  assert.equal(await lenses.filter({ hasText: /\d+%/ }).count(), 0);
  await code.goTo(1, 1);
  await code.quickFix("Turn on the whole checklist", "Source Action...");
  await isSaved(".skill-lsp.yaml", `${FILES[".skill-lsp.yaml"]}packs:\n  checklist: on\n`);
  await code.open(".claude/commands/review.md");
  await code.follow(lenses.filter({ hasText: /\d+%/ }), code.beside);
  await code.sees(code.beside, /review\.md.*universal/is);
  writeFiles(folder, { ".skill-lsp.yaml": FILES[".skill-lsp.yaml"] ?? "" });
});

scenario("a new skill opens with its description selected, and is clean once that is typed", async () => {
  const path = ".claude/skills/tide-tables/SKILL.md";
  await code.open("CLAUDE.md");
  await code.run("Skill LSP: New Skill");
  await code.page.getByPlaceholder("What to make").waitFor();
  await code.pick("skill", "Instructions that the agent loads");
  await code.page.getByPlaceholder("release-notes").fill("tide-tables");
  await code.page.keyboard.press("Enter");
  await code.showing(path);
  await squiggles("warning").first().waitFor({ state: "attached" });
  await code.page.keyboard.insertText("Reads tide tables. Use when planning a departure.");
  await squiggles("warning").first().waitFor({ state: "detached" });
  await code.saveAll();
  assert.match(read(path), /^description: Reads tide tables\. Use when planning a departure\.$/m);
});

scenario("a scorecard wraps, and a failed item links to its line", async () => {
  await code.open(".claude/commands/dredge.md");
  await code.run("Skill LSP: Show Scorecard");
  // Only a wrapped line is drawn to its end in half of the window.
  await code.sees(code.beside, /U-07.*leads\s+nowhere/s);
  // Under the pointer, a link changes its class.
  const link = code.beside.locator(".detected-link, .detected-link-active", { hasText: "U-07" });
  const position = code.page.locator('[id="status.editor.selection"]', { hasText: "Ln 7," });
  await code.follow(link, position, ["Control"]);
  await code.showing(".claude/commands/dredge.md");
});

scenario("the tree and the expanded prompt follow an import that changes on disk", async () => {
  await code.open(".claude/commands/sound.md");
  await code.run("Skill LSP: Show Expanded Prompt");
  await code.sees(code.beside, /Use a lead line/);
  await code.run("Focus on Agent Files View");
  const row = code.page
    .getByRole("tree", { name: "Agent Files" })
    .locator(".monaco-list-row", { hasText: "sound" });
  await code.sees(row, /~\d\d tokens/);
  writeFiles(folder, { "docs/depths.md": "Use the echo sounder.\n".repeat(40) });
  await code.sees(code.beside, /Use the echo sounder/);
  await code.sees(row, /~\d\d\d tokens/);
});

scenario("a quick fix turns a rule off in the workspace", async () => {
  await code.open(".claude/commands/dredge.md");
  await squiggles("error").first().waitFor({ state: "attached" });
  const before = await code.errorCount();
  await code.goTo(7, 20);
  await code.quickFix("Turn off REF-02 in this workspace");
  await isSaved(".skill-lsp.yaml", `${FILES[".skill-lsp.yaml"]}rules:\n  REF-02: off\n`);
  await eventually(async () => assert.ok((await code.errorCount()) < before));
  writeFiles(folder, { ".skill-lsp.yaml": FILES[".skill-lsp.yaml"] ?? "" });
  await eventually(async () => assert.equal(await code.errorCount(), before));
});

scenario("Codex's TOML is served, though VS Code has no language for it", async () => {
  await code.open(".codex/config.toml");
  await code.page.keyboard.insertText("model = = \n");
  await squiggles("error").first().waitFor({ state: "attached" });
  await code.run("File: Revert File");
});

scenario("the loaded-by lens lists the files that load this one", async () => {
  await code.open("docs/style.md");
  const peek = code.page.locator(".peekview-widget .ref-tree");
  await code.follow(code.editor.locator(".codelens-decoration a", { hasText: /loaded by 2/i }), peek);
  await code.sees(peek, /CLAUDE\.md/);
  await code.sees(peek, /review\.md/);
});

scenario("a rule is explained on request", async () => {
  await code.run("Skill LSP: Explain a Rule");
  await code.page.getByPlaceholder("A rule's ID").waitFor();
  await code.pick("import-cycle", "REF-08");
  await code.sees(code.webview.locator("body"), /REF-08.*Why/s);
});

scenario("fix all applies the safe fixes", async () => {
  const path = ".claude/commands/forecast.md";
  await code.open(path);
  await squiggles("warning").first().waitFor({ state: "attached" });
  await code.run("Skill LSP: Fix All Safe Problems in This File");
  await isSaved(path, FILES[path]?.replace("Tides.md", "tides.md"));
});

scenario("a fix creates a file", async () => {
  await code.open("knots/commands/splice.md");
  await code.quickFix("Extract to the prompt");
  await eventually(async () => {
    await code.saveAll();
    assert.match(read("knots/knots/prompts/splice-workflow.md"), /Unlay the strands.*roll the splice/s);
    assert.match(read("knots/commands/splice.md"), /---\s+@\S+prompts\/splice-workflow\.md\n$/);
  });
});

scenario("a fix moves a file", async () => {
  await code.open(".claude/skills/cranes/skill.md");
  await code.goTo(6, 3);
  await code.quickFix("Move to");
  await eventually(() => assert.deepEqual(readdirSync(join(folder, ".claude/skills/cranes")), ["SKILL.md"]));
  assert.equal(read(".claude/skills/cranes/SKILL.md"), FILES[".claude/skills/cranes/skill.md"]);
});

scenario("a fix removes a byte order mark", async () => {
  const path = ".claude/commands/moor.md";
  await code.open(path);
  await code.quickFix(/UTF-8|byte order mark/);
  await eventually(() => assert.equal(read(path), FILES[path]?.slice(1)));
});

scenario("a Gradient violation appears as it is typed, and in the report's picture", async () => {
  await code.open("knots/knots/spec/naming-spec.md");
  assert.equal(await squiggles("error").count(), 0);
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("\n@~/.claude/knots/context/rope-guide.md\n");
  await squiggles("error").first().waitFor({ state: "attached" });
  await code.hoverAt(5, 10, /GR-03/);

  await code.run("Skill LSP: Show Architecture Report");
  await code.sees(code.webview.locator("h1"), /knots: FAIL/);
  const violation = code.webview.locator("svg .arrow.violation");
  assert.match((await violation.textContent()) ?? "", /naming-spec\.md imports \S+rope-guide\.md/);
  assert.equal(
    await violation.evaluate((arrow) => getComputedStyle(arrow).fill),
    "none",
    "the style sheet applies",
  );
  await code.webview.locator("svg a", { hasText: "rope-guide" }).click();
  await code.showing("knots/knots/context/rope-guide.md");
});

scenario("a quick fix ends VS Code's own warning about allowed-tools", async () => {
  await code.open(".claude/skills/locks/SKILL.md");
  await squiggles("warning").first().waitFor({ state: "attached" });
  await code.goTo(4, 3);
  await code.quickFix("Claude Code supports allowed-tools");
  await squiggles("warning").first().waitFor({ state: "detached" });
  await eventually(() => assert.match(read(".vscode/settings.json"), /"SKILL\.md": "markdown"/));
  await code.editor.locator(".codelens-decoration a", { hasText: /tokens/ }).waitFor();
});

scenario("a changed setting reaches the server, and survives a restart", async () => {
  const before = await code.errorCount();
  writeFiles(folder, { "GEMINI.md": "# Gemini\n\nSee [the notes](absent/notes.md).\n" });
  await eventually(async () => assert.equal(await code.errorCount(), before + 1));
  const settings = { ...JSON.parse(read(".vscode/settings.json")), "skill-lsp.exclude": ["GEMINI.md"] };
  writeFiles(folder, { ".vscode/settings.json": JSON.stringify(settings) });
  await eventually(async () => assert.equal(await code.errorCount(), before));

  await code.run("Skill LSP: Restart Server");
  await code.run("Skill LSP: Show Log");
  await code.sees(code.page.locator(".output-view .view-lines"), /Starting .* -I -S .*Starting /s);
  await eventually(async () => assert.equal(await code.errorCount(), before));
  await code.run("View: Toggle Panel Visibility");
});

scenario("the workspace's interpreter runs only once it is trusted, and an old one gets advice", async () => {
  assert.ok(!existsSync(join(folder, "tools/python.ran")));
  await code.run("Workspaces: Manage Workspace Trust");
  await code.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await code.sees(
    code.page.locator(".notifications-toasts"),
    /must name Python 3\.11 or newer.*is Python 3\.9/s,
  );
  assert.ok(existsSync(join(folder, "tools/python.ran")));

  writeFiles(folder, { ".vscode/settings.json": "{}" });
  await code.errorCount();
});
