/** The folder that the editor tests open. A test changes only files that no other test reads. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const lines = (...text: string[]) => `${text.join("\n")}\n`;

function skill(name: string, ...body: string[]): string {
  const description = `description: Helps with the ${name}. Use when the user asks about the ${name}.`;
  return lines("---", `name: ${name}`, description, "---", "", `# The ${name}`, "", ...body);
}

function command(description: string, ...body: string[]): string {
  return lines("---", `description: ${description}`, "---", ...body);
}

const BROKEN_LINK = "See [the notes](absent/notes.md) before you start.";

/** A file with one error for each language that the extension serves. */
export const BY_LANGUAGE = {
  skill: ".claude/skills/ledger/SKILL.md",
  chatagent: ".claude/agents/auditor.md",
  prompt: ".github/prompts/triage.prompt.md",
  instructions: ".claude/rules/testing.md",
  markdown: "AGENTS.md",
  json: ".claude/settings.json",
};

export const FILES: Record<string, string> = {
  "README.md": lines("# Harbour", "", BROKEN_LINK),
  "CLAUDE.md": lines("# Harbour", "", "Follow @docs/style.md", "", "Ship as in @docs/shipping.md"),
  "docs/style.md": lines("# Style", "", "Name a function after what it returns."),
  "docs/shipping.md": lines("# Shipping", "", "Tag the commit once the build is green."),
  "docs/tides.md": lines("# Tides", "", "Give heights in metres."),
  ".skill-lsp.yaml": lines("preset: default"),

  ".claude/skills/berths/SKILL.md": skill("berths", "Read [the plan](references/plann.md) first."),
  ".claude/skills/berths/references/plan.md": lines("# Plan", "", "Long boats take the outer berths."),
  ".claude/skills/cranes/skill.md": skill("cranes", "Check the load before each lift."),
  ".claude/commands/ship.md": command(
    "Ship a release",
    "",
    "# Ship",
    "",
    "Use [the steps](../../docs/shipping.md).",
  ),
  ".claude/commands/review.md": command("Review the changes", "", "# Review", "", "Apply @docs/style.md"),
  ".claude/commands/forecast.md": command(
    "Forecast tides",
    "",
    "# Forecast",
    "",
    "See [tides](../../docs/Tides.md).",
  ),
  ".claude/commands/moor.md": `\uFEFF${command("Moor a boat", "", "# Moor", "", "Tie the bow line first.")}`,

  ".claude/skills/buoys/SKILL.md": skill("buoys", "Paint each one as in `references/colours.md`."),
  ".claude/skills/buoys/references/colours.md": lines("# Colours", "", "Run /buoys after a storm."),
  ".claude/commands/patrol.md": command("Patrol", "", "# Patrol", "", "Invoke the `buoys` skill."),
  "tools/patrol.py": lines('SKILL = "buoys"'),

  ".claude/commands/dredge.md": command("Dredge", "", "# Dredge", "", BROKEN_LINK),
  ".claude/commands/sound.md": command("Sound", "", "# Sound", "", "Follow @docs/depths.md"),
  "docs/depths.md": lines("Use a lead line."),
  ".claude/skills/locks/SKILL.md": skill("locks", "Close one gate first.").replace(
    "\n---",
    "\nallowed-tools: Read\n---",
  ),
  ".codex/config.toml": lines("# Harbour"),

  ".claude/commands/draft.md": command("Draft", "", "# Draft"),
  "notes/guide.md": lines("# Guide"),
  "notes/a-guide.md": lines("# A guide"),

  [BY_LANGUAGE.skill]: skill("ledger", BROKEN_LINK),
  [BY_LANGUAGE.chatagent]: skill("auditor", BROKEN_LINK),
  [BY_LANGUAGE.prompt]: lines("# Triage", "", BROKEN_LINK),
  [BY_LANGUAGE.instructions]: lines("# Testing", "", BROKEN_LINK),
  [BY_LANGUAGE.markdown]: lines("# Agents", "", BROKEN_LINK),
  [BY_LANGUAGE.json]: lines('{ "hooks": { "Stop": [ } }'),

  "knots/knots/spec/naming-spec.md": lines("# Naming", "", "A knot is named after its use."),
  "knots/knots/context/naming-guide.md": lines("# Naming guide", "", "@~/.claude/knots/spec/naming-spec.md"),
  "knots/knots/context/rope-guide.md": lines("# Rope guide", "", "Prefer three-strand rope."),
  "knots/knots/prompts/load-naming.md": lines("@~/.claude/knots/context/naming-guide.md"),
  "knots/.claude-plugin/plugin.json": lines('{ "name": "knots" }'),
  "knots/commands/load-naming.md": lines("@~/.claude/knots/prompts/load-naming.md"),
  "knots/commands/splice.md": command(
    "Splice a rope",
    "",
    "Unlay the strands for three turns.",
    "Tuck each strand against the lay.",
    "Trim the ends and roll the splice.",
  ),

  ".vscode/settings.json": JSON.stringify({ "skill-lsp.pythonPath": "tools/python" }),
  // Notes that it ran, then claims to be too old.
  "tools/python": lines("#!/bin/sh", 'touch "$0.ran"', "echo 3.9"),
};

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}
