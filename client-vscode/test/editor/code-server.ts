/** Real VS Code on loopback with the built .vsix installed, and a browser to drive it. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { eventually, PATIENCE_MS } from "./waiting";

const VSIX = resolve("skill-lsp.vsix");
const CODE_SERVER = findProgram("SKILL_LSP_CODE_SERVER", ["code-server"]);
const CHROMIUM = findProgram("SKILL_LSP_CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);

const USER_SETTINGS = {
  "editor.autoClosingBrackets": "never",
  "editor.autoSurround": "never",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};
const SERVER_FLAGS = ["--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

function findProgram(variable: string, names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const named = process.env[variable];
  const places = named
    ? [resolve(named)]
    : names.flatMap((name) => folders.map((folder) => resolve(folder, name)));
  return places.find((place) => existsSync(place));
}

/** What keeps these tests from running here, if anything. */
export function missingTool(): string | undefined {
  if (!CODE_SERVER) return "code-server was not found on PATH or at SKILL_LSP_CODE_SERVER";
  if (!CHROMIUM) return "Chromium was not found on PATH or at SKILL_LSP_CHROMIUM";
  return undefined;
}

export class CodeServer {
  readonly scratch = mkdtempSync(join(tmpdir(), "skill-lsp-"));
  private process: ChildProcess | undefined;
  private browser: Browser | undefined;

  /** Opens the folder untrusted, as a fresh clone is. */
  async open(folder: string, settings: object = {}): Promise<Page> {
    if (!CODE_SERVER || !CHROMIUM) throw new Error(missingTool());
    if (!existsSync(VSIX)) throw new Error("There is no skill-lsp.vsix. Run `npm run package` first.");
    mkdirSync(join(this.scratch, "data", "User"), { recursive: true });
    writeFileSync(
      join(this.scratch, "data", "User", "settings.json"),
      JSON.stringify({ ...USER_SETTINGS, ...settings }),
    );
    const address = await this.serve(CODE_SERVER);
    this.browser = await chromium.launch({
      executablePath: CHROMIUM,
      args: BROWSER_FLAGS,
      timeout: PATIENCE_MS,
    });
    const page = await this.browser.newPage({ viewport: { width: 1440, height: 1800 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    await page
      .locator(".explorer-folders-view .monaco-list-row")
      .first()
      .waitFor({ timeout: 3 * PATIENCE_MS });
    return page;
  }

  async close(): Promise<void> {
    const exited = this.process?.exitCode === null && once(this.process, "exit");
    this.kill();
    await Promise.all([exited, this.browser?.close()]);
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  private serve(program: string): Promise<string> {
    const folders = [
      "--user-data-dir",
      join(this.scratch, "data"),
      "--extensions-dir",
      join(this.scratch, "extensions"),
    ];
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(VSCODE_|NODE_TEST_|PORT$)/.test(name),
    );
    const env = {
      ...Object.fromEntries(inherited),
      // conda-forge's code-server needs the Node that is installed beside it.
      PATH: `${dirname(program)}${delimiter}${process.env.PATH}`,
      XDG_CACHE_HOME: join(this.scratch, "cache"),
      XDG_CONFIG_HOME: join(this.scratch, "config"),
      XDG_DATA_HOME: join(this.scratch, "share"),
      EXTENSIONS_GALLERY: "{}",
    };
    execFileSync(program, [...folders, "--install-extension", VSIX], { env, timeout: 3 * PATIENCE_MS });
    this.process = spawn(program, [...folders, ...SERVER_FLAGS, "--bind-addr=127.0.0.1:0"], {
      env,
      detached: true,
    });
    process.once("exit", () => this.kill());
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));
    let log = "";
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on("data", (chunk) => {
        log += chunk;
      });
    }
    return eventually(() => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
      if (!address) throw new Error(`code-server did not start:\n${log}`);
      return address;
    });
  }

  /** The extension host and the language server outlive their parent, so the whole group is ended. */
  private kill(): void {
    const group = this.process?.pid;
    this.process = undefined;
    try {
      if (group) process.kill(-group, "SIGKILL");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
  }
}
