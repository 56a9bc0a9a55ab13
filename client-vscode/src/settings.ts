/** Reads the user's settings, leaving out what an untrusted workspace may not decide. */

export const SECTION = "skill-lsp";

/** The part of `vscode.WorkspaceConfiguration` that is needed here. */
export interface Configuration {
  get(name: string): unknown;
  inspect(name: string): { globalValue?: unknown; workspaceValue?: unknown } | undefined;
}

export interface LaunchSettings {
  pythonPath: string;
  serverCommand: string[];
}

/** Each setting's key in `.skill-lsp.yaml`, which is the name that the server knows. */
export const SERVER_KEYS = {
  preset: "preset",
  packs: "packs",
  rules: "rules",
  thresholds: "thresholds",
  exclude: "exclude",
  overrides: "overrides",
  bundles: "bundles",
  knownNames: "known-names",
  runtimePaths: "runtime-paths",
  hosts: "hosts",
  vendored: "vendored",
  baseline: "baseline",
};

export const NEED_TRUST = ["pythonPath", "serverCommand", "bundles"];

function chosen(configuration: Configuration, name: string, trusted: boolean): unknown {
  const { globalValue, workspaceValue } = configuration.inspect(name) ?? {};
  if (!trusted && NEED_TRUST.includes(name)) return globalValue;
  return globalValue === undefined && workspaceValue === undefined ? undefined : configuration.get(name);
}

export function serverSettings(configuration: Configuration, trusted: boolean): Record<string, unknown> {
  const entries = Object.entries(SERVER_KEYS).map(([name, key]) => [
    key,
    chosen(configuration, name, trusted),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function launchSettings(configuration: Configuration, trusted: boolean): LaunchSettings {
  const pythonPath = chosen(configuration, "pythonPath", trusted);
  const serverCommand = chosen(configuration, "serverCommand", trusted) || [];
  return {
    pythonPath: String(pythonPath ?? "").trim(),
    serverCommand: [serverCommand].flat().map(String),
  };
}
