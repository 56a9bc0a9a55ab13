/** HTML in which every interpolated value is text unless it is itself markup. */

export class Markup {
  constructor(readonly source: string) {}
}

type Value = Markup | string | number | null | undefined | Value[];

export function html(parts: TemplateStringsArray, ...values: Value[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(""));
}

function sourceOf(value: Value): string {
  if (value instanceof Markup) return value.source;
  if (Array.isArray(value)) return value.map(sourceOf).join("");
  return String(value ?? "").replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Text in which backticks mark code, and nothing else is markup. */
export function withCode(text: string): Markup {
  const pieces = text.split(/`([^`]+)`/);
  return html`${pieces.map((piece, index) => (index % 2 ? html`<code>${piece}</code>` : piece))}`;
}

/** The only command that a link in the report may run. */
export const OPEN_COMMAND = "skill-lsp.openLocation";

export function linkTo(uri: string, line = 1): string {
  // VS Code decodes the arguments twice.
  return `command:${OPEN_COMMAND}?${encodeURIComponent(encodeURIComponent(JSON.stringify([uri, line])))}`;
}
