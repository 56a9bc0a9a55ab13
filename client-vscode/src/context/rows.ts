/** The rows of the What Loads view, as plain data. */

import { posix } from "node:path";
import type { Budget, Context, ContextEntry, Loads } from "../protocol";
import { counted, shortTokens, tokens } from "../wording";

export interface ContextRow {
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon?: string;
  /** The file that a click opens, and the line. */
  opens?: { uri: string; line?: number };
  children: ContextRow[];
  isFolded?: boolean;
}

const GROUPS: Record<Loads, { heading: string; meaning: string }> = {
  start: { heading: "At the start", meaning: "The text of these files is in the first request." },
  listed: { heading: "Listed by name", meaning: "The model is told their names and descriptions." },
  "on-demand": { heading: "On demand", meaning: "These arrive when the agent touches a matching file." },
  manual: { heading: "On request", meaning: "These arrive only when you ask for them." },
  never: { heading: "Not loaded", meaning: "Point at a file for the reason." },
};
const MOST_ROWS_UNFOLDED = 20;
const COST_WIDTH = 4;
/** As wide as a digit. */
const FIGURE_SPACE = "\u2007";

export function contextRows({ entries, budgets }: Context): ContextRow[] {
  const groups = (Object.keys(GROUPS) as Loads[]).flatMap((loads) => {
    const members = entries.filter((entry) => entry.loads === loads);
    return members.length ? [groupRow(loads, members)] : [];
  });
  return [...budgets.filter(({ used, limit }) => used > limit).map(budgetRow), ...groups];
}

function groupRow(loads: Loads, members: ContextEntry[]): ContextRow {
  const total = members.reduce((sum, entry) => sum + entry.tokens, 0);
  return {
    id: loads,
    label: GROUPS[loads].heading,
    description: total ? tokens(total) : counted(members.length, "file"),
    tooltip: GROUPS[loads].meaning,
    children: members.map(entryRow),
    isFolded: members.length > MOST_ROWS_UNFOLDED,
  };
}

/** The cost comes first, because a narrow view cuts off the end of a row. */
function entryRow(entry: ContextEntry, index: number): ContextRow {
  const isLoaded = entry.loads !== "never";
  const cost = shortTokens(entry.tokens || entry.size).padStart(COST_WIDTH, FIGURE_SPACE);
  const { dir, base } = posix.parse(entry.path);
  const name = `${entry.importer && isLoaded ? "↳ " : ""}${entry.name || base}`;
  return {
    id: `${entry.loads} ${index} ${entry.uri}`,
    label: isLoaded ? `${cost}${FIGURE_SPACE}${name}` : name,
    description: [entry.cut ? "cut short" : "", dir].filter(Boolean).join(" · "),
    tooltip: explain(entry),
    opens: { uri: entry.uri, line: entry.cut?.line || undefined },
    children: [],
  };
}

function explain(entry: ContextEntry): string {
  const why = `${entry.why}${entry.unconfirmed ? " (unconfirmed)" : ""}`;
  const whole = `${tokens(entry.size)} in the whole file`;
  const cost = entry.tokens ? `${tokens(entry.tokens)} at the start, ${whole}` : whole;
  return [entry.path, why, entry.cut?.why, entry.remedy, entry.description, `${cost} (estimated)`]
    .filter(Boolean)
    .join("\n\n");
}

function budgetRow({ name, unit, limit, used, cut }: Budget): ContextRow {
  const amount = `${used.toLocaleString("en")} of ${limit.toLocaleString("en")} ${unit}`;
  return {
    id: `budget ${name}`,
    label: `Over budget: ${name}`,
    description: amount,
    tooltip: cut ? `${amount}. The cut falls in ${cut}.` : amount,
    icon: "warning",
    children: [],
  };
}
