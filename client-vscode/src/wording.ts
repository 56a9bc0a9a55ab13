/** Numbers as people read them. */

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The tilde marks the count as an estimate. */
export function tokens(count: number): string {
  return count < 1000 ? `~${counted(count, "token")}` : `~${Number((count / 1000).toFixed(1))}k tokens`;
}

/** For a column of costs. */
export function shortTokens(count: number): string {
  if (count < 1000) return String(count);
  return `${(count / 1000).toFixed(count < 9950 ? 1 : 0)}k`;
}

/** Notifications turn `[text](command:...)` into a link, and messages can quote the workspace. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
