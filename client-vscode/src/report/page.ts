/** The architecture report as a page without scripts. */

import type { BundleReport, Issue, Metric, Report } from "../protocol";
import { counted } from "../wording";
import { html, linkTo, type Markup, withCode } from "./markup";
import { drawLayers } from "./picture";
import { STYLE } from "./style";

export const NO_BUNDLE =
  "There is no Gradient bundle to report on. That is a bundle with spec/, context/ and prompts/ folders.";

const METRICS: Record<string, { title: string; bound: string }> = {
  duplication_ratio: { title: "Duplication ratio", bound: "at most" },
  reference_density_prompts: { title: "Reference density of prompts", bound: "over" },
  specs_completeness: { title: "Completeness of specs, in percent", bound: "" },
  command_file_size: { title: "Lines in a command", bound: "at most" },
};

export function reportPage(reports: BundleReport[], nonce: string): string {
  return html`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'">
<title>Architecture report</title>
<style nonce="${nonce}">${STYLE}</style>
</head>
<body>${reports.length ? reports.map(bundleSection) : html`<p>${NO_BUNDLE}</p>`}</body>
</html>`.source;
}

function bundleSection({ bundle, report, graph, uris }: BundleReport): Markup {
  const { summary } = report;
  const uriOf = new Map(Object.entries(uris ?? {}));
  const metrics = Object.entries(report.metrics).map(([name, metric]) => metricRow(name, metric));
  const issues = report.issues.map((issue) => issueRow(issue, uriOf.get(issue.file)));
  const strengths = report.positive_findings.map((finding) => html`<li>${finding}</li>`);
  return html`<h1>${bundle}: <span class="${report.status.toLowerCase()}">${report.status}</span></h1>
    <p>${counted(summary.total_files, "file")} · references ${summary.reference_integrity} ·
      layer compliance ${String(summary.layer_compliance).replace(/%?$/, "%")}</p>
    <h2>Layers</h2>
    ${drawLayers(graph)}
    <p class="note">Arrows are imports. A dashed red one breaks the order of the layers. Click a file to open it.</p>
    ${table("Metrics", ["Metric", "Value", "Target", "Status"], metrics)}
    ${table("Recommendations", ["Priority", "Action", "Effort"], report.recommendations.map(recommendationRow))}
    ${table("Issues", ["Severity", "Where", "What"], issues)}
    ${strengths.length ? html`<h2>What is sound</h2><ul>${strengths}</ul>` : ""}`;
}

function table(title: string, headings: string[], rows: Markup[]): Markup {
  if (!rows.length) return html``;
  return html`<h2>${title}</h2><table><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr>${rows}</table>`;
}

function metricRow(name: string, { value, average, max, target, status }: Metric): Markup {
  const measured = typeof average === "number" ? `${average} on average, ${max} at most` : value;
  const { title, bound } = METRICS[name] ?? { title: name, bound: "" };
  return html`<tr><td>${title}</td><td>${measured ?? "–"}</td><td>${bound} ${target}</td>
    <td class="${status}">${status}</td></tr>`;
}

function recommendationRow({
  priority,
  action,
  rationale,
  effort,
}: Report["recommendations"][number]): Markup {
  return html`<tr><td>${priority}</td><td>${withCode(action)}<p class="note">${withCode(rationale)}</p></td><td>${effort}</td></tr>`;
}

function issueRow(issue: Issue, uri: string | undefined): Markup {
  const place = issue.line ? `${issue.file}:${issue.line}` : issue.file;
  return html`<tr><td class="${issue.severity}">${issue.severity}</td>
    <td>${uri ? html`<a href="${linkTo(uri, issue.line || 1)}">${place}</a>` : place}</td><td>${withCode(issue.details)} <span class="note rule">${issue.rule}</span></td></tr>`;
}
