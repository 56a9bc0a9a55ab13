/** Chooses the program that runs the server. */

import { type ExecFileOptions, execFile } from "node:child_process";
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import type { LaunchSettings } from "./settings";

const OLDEST_MINOR = 11;
const PYTHONS = ["python3", "python", "py", ...[15, 14, 13, 12, 11].map((minor) => `python3.${minor}`)];
const BATCH_FILE = /\.(bat|cmd)$/i;
const PROBE_TIMEOUT_MS = 30_000;

/** An editor started from the desktop often lacks these on its PATH. */
export const USUAL_FOLDERS =
  process.platform === "win32"
    ? []
    : ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", path.join(homedir(), ".local", "bin")];

export interface Surroundings {
  extensionFolder: string;
  workspaceFolders: string[];
  trusted: boolean;
  searchFolders: string[];
  home: string;
  /** On Windows only: the program that runs batch files. */
  windowsShell?: string;
}

export interface Launch {
  command: string;
  args: string[];
  options: { cwd: string; env: NodeJS.ProcessEnv };
}

export async function chooseLaunch(settings: LaunchSettings, around: Surroundings): Promise<Launch> {
  const options = processOptions(around);
  const [server, ...args] = settings.serverCommand.map((word) => expand(word, around));
  if (server) return { command: configuredProgram("serverCommand", server, around), args, options };
  const command = settings.pythonPath
    ? await configuredPython(expand(settings.pythonPath, around), around)
    : await discoverPython(around);
  const launcher = path.join(around.extensionFolder, "bundled", "run.py");
  // -I and -S keep PYTHONPATH, the current folder and site packages from adding code to the server.
  return { command, args: ["-I", "-S", launcher, "server"], options };
}

/** Version managers' shims obey files in the current folder and run helpers from PATH, so neither is the workspace's. */
function processOptions(around: Surroundings): Launch["options"] {
  const inherited = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== "PATH");
  const folders = around.trusted ? around.searchFolders : foldersOutsideWorkspace(around);
  const env = { ...Object.fromEntries(inherited), PATH: folders.join(path.delimiter) };
  return { cwd: around.extensionFolder, env };
}

async function discoverPython(around: Surroundings): Promise<string> {
  const folders = foldersOutsideWorkspace(around);
  const candidates = PYTHONS.flatMap((name) => programsNamed(name, folders, around));
  let rejected = "";
  for (const candidate of new Set(candidates)) {
    if (inWorkspace(candidate, around)) continue;
    const python = await behindShim(candidate, around);
    if (inWorkspace(python, around)) continue;
    const fault = await faultOf(python, around);
    if (!fault) return python;
    rejected ||= ` (${fault})`;
  }
  throw new Error(
    `Python 3.${OLDEST_MINOR} or newer is needed, and none was found outside the workspace${rejected}. ` +
      "Install it and restart the server, or set skill-lsp.pythonPath.",
  );
}

async function configuredPython(name: string, around: Surroundings): Promise<string> {
  const python = await behindShim(configuredProgram("pythonPath", name, around), around);
  requireTrust("pythonPath", name, python, around);
  const fault = await faultOf(python, around);
  if (fault)
    throw new Error(`skill-lsp.pythonPath must name Python 3.${OLDEST_MINOR} or newer, but ${fault}.`);
  return python;
}

function configuredProgram(setting: keyof LaunchSettings, name: string, around: Surroundings): string {
  const isBare = path.basename(name) === name;
  const searched = around.trusted
    ? around.searchFolders.filter(path.isAbsolute)
    : foldersOutsideWorkspace(around);
  const found = programsNamed(name, isBare ? searched : [around.workspaceFolders[0] ?? around.home], around);
  const program = found.find((file) => setting === "pythonPath" || !BATCH_FILE.test(file));
  if (!program) {
    const missing = isBare ? "is not on PATH" : "is not an executable file";
    throw new Error(`skill-lsp.${setting} names ${name}, which ${missing}. Correct or clear the setting.`);
  }
  requireTrust(setting, name, program, around);
  return program;
}

function requireTrust(setting: string, name: string, program: string, around: Surroundings): void {
  if (!around.trusted && inWorkspace(program, around)) {
    throw new Error(
      `skill-lsp.${setting} names ${name}, which is in this untrusted workspace. ` +
        "Trust the workspace or clear the setting.",
    );
  }
}

/** pyenv-win's shims are batch files, which only a shell runs. It is asked once which program they start. */
async function behindShim(python: string, around: Surroundings): Promise<string> {
  if (!around.windowsShell || !BATCH_FILE.test(python)) return python;
  const { cwd, env } = processOptions(around);
  // Through a variable, so that the shell takes no character of the path for syntax.
  const line = '""%SKILL_LSP_SHIM%" -I -S bundled/probe.py"';
  const options = { cwd, env: { ...env, SKILL_LSP_SHIM: python }, windowsVerbatimArguments: true };
  const output = await outputOf(around.windowsShell, ["/d", "/s", "/c", line], options);
  try {
    return String(JSON.parse(output.trim().split("\n").at(-1) ?? ""));
  } catch {
    return python;
  }
}

/** Why this interpreter will not do, if it will not. */
async function faultOf(python: string, around: Surroundings): Promise<string | undefined> {
  const probe = ["-I", "-S", "-c", "import sys; print('%d.%d' % sys.version_info[:2])"];
  const version = /^3\.(\d+)$/m.exec(await outputOf(python, probe, processOptions(around)));
  if (!version) return `${python} does not run as Python 3`;
  return Number(version[1]) < OLDEST_MINOR ? `${python} is Python ${version[0]}` : undefined;
}

/** Empty if the program fails or cannot be started. */
function outputOf(program: string, args: string[], options: ExecFileOptions): Promise<string> {
  const limits = { timeout: PROBE_TIMEOUT_MS, windowsHide: true };
  return new Promise<string>((resolve) => {
    execFile(program, args, { ...options, ...limits }, (error, output) =>
      resolve(error ? "" : String(output)),
    );
  }).catch(() => "");
}

function expand(word: string, around: Surroundings): string {
  return word
    .replace(/^~(?=[\\/])|\$\{userHome\}/g, () => around.home)
    .replace(/\$\{workspaceFolder\}/g, (variable) => around.workspaceFolders[0] ?? variable);
}

function programsNamed(name: string, folders: string[], around: Surroundings): string[] {
  const needsSuffix = around.windowsShell && !/\.exe$/i.test(name) && !BATCH_FILE.test(name);
  const files = needsSuffix ? [".exe", ".bat", ".cmd"].map((suffix) => name + suffix) : [name];
  return folders
    .flatMap((folder) => files.map((file) => path.resolve(folder, file)))
    .filter((file) => isExecutable(file, around));
}

function isExecutable(file: string, around: Surroundings): boolean {
  try {
    accessSync(file, constants.X_OK);
    // The Microsoft Store's Python is an alias that cannot be examined.
    return Boolean(around.windowsShell) || statSync(file).isFile();
  } catch {
    return false;
  }
}

function foldersOutsideWorkspace(around: Surroundings): string[] {
  return around.searchFolders.filter((folder) => path.isAbsolute(folder) && !inWorkspace(folder, around));
}

/** A link counts on either side: a virtual environment's `python` points out of the workspace. */
function inWorkspace(file: string, around: Surroundings): boolean {
  const spellings = [file, realPath(file), path.join(realPath(path.dirname(file)), path.basename(file))];
  // A folder that holds the user's home is no clone, and a per-user Python lies in it.
  return around.workspaceFolders
    .filter((folder) => !contains(realPath(folder), realPath(around.home)))
    .flatMap((folder) => [folder, realPath(folder)])
    .some((folder) => spellings.some((spelling) => contains(folder, spelling)));
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
