/** What the server adds to LSP. docs/editors.md describes each message. */

import type { DocumentLink, Location, Range } from "vscode-languageclient";

/** Declared under `experimental["skill-lsp"]`. */
export const CAPABILITIES = { leftovers: true, editsAfterMoves: true, changes: true };

export interface Leftovers {
  message: string;
  locations: Location[];
}

export interface Status {
  state: "indexing" | "ready";
  files: number;
  errors: number;
  warnings: number;
}

export interface Load {
  uri: string;
  path: string;
  tokens: number;
}

export interface InventoryItem extends Load {
  kind: "skill" | "command" | "agent" | "bundle";
  name: string;
  description: string | null;
  totalTokens: number;
  loads: Load[];
}

export type Loads = "start" | "listed" | "on-demand" | "manual" | "never";

export interface ContextEntry extends Load {
  loads: Loads;
  size: number;
  why: string;
  name?: string;
  description?: string;
  remedy?: string;
  importer?: string;
  unconfirmed?: boolean;
  cut?: { line: number; why: string };
}

export interface Budget {
  name: string;
  unit: string;
  limit: number;
  used: number;
  cut?: string;
}

export interface Context {
  hostName: string;
  folder: string;
  tokens: number;
  entries: ContextEntry[];
  budgets: Budget[];
}

export interface Changed {
  outdated: { request: string; uri: string | null }[];
  items: InventoryItem[];
}

export interface Page {
  text: string;
  links?: DocumentLink[];
}

export type Layer = "commands" | "agents" | "prompts" | "context" | "spec";

export interface GraphNode {
  path: string;
  uri: string;
  layer: Layer;
  lines: number;
}

export interface Graph {
  nodes: GraphNode[];
  edges: { from: string; to: string; violation: boolean }[];
}

export interface Metric {
  value?: number | string | null;
  average?: number | null;
  max?: number | null;
  target: number | string | null;
  status: string;
}

export interface Issue {
  severity: string;
  file: string;
  line?: number | null;
  rule?: string | null;
  details: string;
}

export interface Report {
  status: string;
  summary: {
    total_files: number;
    layers_present: string[];
    reference_integrity: string;
    layer_compliance: number | string;
  };
  issues: Issue[];
  metrics: Record<string, Metric>;
  recommendations: { priority: number; action: string; rationale: string; effort: string }[];
  positive_findings: string[];
}

export interface BundleReport {
  bundle: string;
  text: string;
  report: Report;
  graph: Graph;
  /** Of each file that an issue may name. */
  uris?: Record<string, string>;
}

export interface Requests {
  rules: { params: object; result: { id: string; name: string; summary: string }[] };
  explain: { params: { rule: string }; result: { markdown: string } };
  render: { params: { uri: string }; result: Page };
  scorecard: { params: { uri: string }; result: Page };
  readers: { params: { uri: string }; result: Page };
  hosts: { params: { uri?: string }; result: { id: string; name: string; inUse: boolean }[] };
  context: { params: { uri?: string; host?: string }; result: Context };
  new: { params: { uri: string; kind: string; name: string }; result: { uri: string; selection: Range } };
  inventory: { params: object; result: { items: InventoryItem[] } };
  report: { params: { uri?: string }; result: { reports: BundleReport[] } };
}
