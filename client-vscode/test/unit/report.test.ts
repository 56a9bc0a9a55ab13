import assert from "node:assert/strict";
import { test } from "node:test";
import type { BundleReport, Graph, Layer } from "../../src/protocol";
import { linkTo } from "../../src/report/markup";
import { reportPage } from "../../src/report/page";
import { drawLayers } from "../../src/report/picture";

const node = (path: string, layer: Layer) => ({ path, layer, uri: `file:///${path}`, lines: 3 });

/** A report with `text` in every field that holds words. */
function reportOf(text: string): BundleReport {
  return {
    bundle: text,
    text,
    uris: { [text]: `file:///${text}` },
    graph: {
      nodes: [node(text, "spec"), node(`${text}2`, "prompts")],
      edges: [{ from: text, to: `${text}2`, violation: true }],
    },
    report: {
      status: text,
      summary: { total_files: 2, layers_present: [text], reference_integrity: text, layer_compliance: text },
      issues: [{ severity: text, file: text, line: 1, rule: text, details: text }],
      metrics: { [text]: { value: text, target: text, status: text } },
      recommendations: [{ priority: 1, action: text, rationale: text, effort: text }],
      positive_findings: [text],
    },
  };
}

test("text from the workspace adds no tag, attribute or entity to the report", () => {
  const punctuation = (page: string) => page.replace(/href="command:[^"]*"/g, "").replace(/[^<>"']/g, "");
  const page = reportPage([reportOf(`"'><img src=x>&lt;`)], "n");
  assert.equal(punctuation(page), punctuation(reportPage([reportOf("plain")], "n")));
  assert.ok(page.includes("&#34;&#39;&#62;&#60;img src=x&#62;&#38;lt;"));
  assert.ok(!page.includes("&lt;"));
});

test("the report allows only its own style sheet, and links only to files", () => {
  const page = reportPage([reportOf("plain")], "abc");
  assert.match(page, /Content-Security-Policy" content="default-src 'none';[^"]* style-src 'nonce-abc'"/);
  assert.doesNotMatch(page, /<script|script-src|unsafe-/);
  const targets = [...page.matchAll(/href="([^"?]*)/g)].map(([, target]) => target);
  assert.deepEqual([...new Set(targets)], ["command:skill-lsp.openLocation"]);
});

test("an issue in a file outside the picture has a link", () => {
  const report = { ...reportOf("plugin.json"), graph: { nodes: [], edges: [] } };
  assert.ok(
    reportPage([report], "n").includes(`<a href="${linkTo("file:///plugin.json")}">plugin.json:1</a>`),
  );
});

test("backticks in advice become code, whose content stays text", () => {
  const page = reportPage([reportOf("Use `<b>` here")], "n");
  const advice = page.slice(page.indexOf("<h2>Recommendations"), page.indexOf("<h2>Issues"));
  assert.ok(advice.includes('<td>Use <code>&#60;b&#62;</code> here<p class="note">Use <code>'));
});

test("the picture orders the layers, and marks violations", () => {
  const graph: Graph = {
    nodes: [node("s.md", "spec"), node("c.md", "context"), node("p.md", "prompts"), node("k.md", "commands")],
    edges: [
      { from: "k.md", to: "p.md", violation: false },
      { from: "p.md", to: "s.md", violation: false },
      { from: "s.md", to: "c.md", violation: true },
      { from: "p.md", to: "outside.md", violation: false },
    ],
  };
  const { source } = drawLayers(graph);
  const boxes = [...source.matchAll(/<rect class="(\w+)" x="(\d+)"/g)].sort(
    (a, b) => Number(a[2]) - Number(b[2]),
  );
  assert.deepEqual(
    boxes.map(([, layer]) => layer),
    ["commands", "prompts", "context", "spec"],
  );
  const arrows = [...source.matchAll(/class="arrow (\w+)"[^>]*>\s*<title>([^<]*)/g)];
  assert.deepEqual(
    arrows.map(([, kind, title]) => `${kind}: ${title}`),
    ["import: k.md imports p.md", "import: p.md imports s.md", "violation: s.md imports c.md"],
  );
  assert.doesNotMatch(source, /NaN|Infinity/);
});
