import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { type TestContext, test } from "node:test";
import { chooseLaunch, type Surroundings } from "../../src/launch";
import type { LaunchSettings } from "../../src/settings";

/** A scratch machine whose interpreters are scripts that print a version and note that they ran. */
function machine(context: TestContext) {
  const root = mkdtempSync(join(tmpdir(), "skill-lsp-"));
  context.after(() => rmSync(root, { recursive: true }));
  const at = (path: string) => join(root, path);
  for (const folder of ["extension", "workspace", "usr"]) mkdirSync(at(folder));
  return {
    at,
    python(path: string, version = "3.12") {
      mkdirSync(dirname(at(path)), { recursive: true });
      const script = `#!/bin/sh\npwd > "${at(path)}.ran"\necho ${version}\n`;
      writeFileSync(at(path), script, { mode: 0o755 });
      return at(path);
    },
    launch(
      searchFolders: string[],
      settings: Partial<LaunchSettings> = {},
      trusted = false,
      other: Partial<Surroundings> = {},
    ) {
      return chooseLaunch(
        { pythonPath: "", serverCommand: [], ...settings },
        {
          extensionFolder: at("extension"),
          workspaceFolders: [at("workspace")],
          trusted,
          searchFolders,
          home: at("home"),
          ...other,
        },
      );
    },
  };
}

const ran = (program: string) => existsSync(`${program}.ran`);

test("the bundled server runs isolated, on the first Python that is new enough", async (context) => {
  const { at, python, launch } = machine(context);
  python("old/python3", "3.9");
  python("broken/python3", "nonsense");
  const wanted = python("usr/python3.11", "3.11");
  const { command, args } = await launch([at("old"), at("broken"), at("usr")]);
  assert.equal(command, wanted);
  assert.deepEqual(args, ["-I", "-S", at("extension/bundled/run.py"), "server"]);
});

test("without a usable Python the message says what was found and what to do", async (context) => {
  const { at, python, launch } = machine(context);
  python("old/python3", "3.10");
  await assert.rejects(launch([at("old")]), /Python 3\.11 or newer.*is Python 3\.10.*skill-lsp\.pythonPath/);
});

for (const trusted of [false, true]) {
  test(`discovery runs no Python in ${trusted ? "a trusted" : "an untrusted"} workspace`, async (context) => {
    const { at, python, launch } = machine(context);
    const planted = python("workspace/.venv/bin/python3");
    const system = python("workspace-tools/python3");
    symlinkSync(dirname(planted), at("linked-folder"));
    symlinkSync(planted, at("usr/python3"));
    mkdirSync(at("workspace/bin"));
    symlinkSync(system, at("workspace/bin/python3"));
    const ways = [dirname(planted), at("linked-folder"), at("usr"), at("workspace/bin")];
    const { command } = await launch([...ways, dirname(system)], {}, trusted);
    assert.equal(command, system);
    assert.ok(ran(system) && !ran(planted));
  });
}

test("relative entries of PATH are not searched", async (context) => {
  const { python, launch } = machine(context);
  const folder = dirname(python("usr/python3"));
  await assert.rejects(launch([relative(process.cwd(), folder)]), /none was found/);
});

test("an untrusted workspace is neither the current folder nor on the server's PATH", async (context) => {
  const { at, python, launch } = machine(context);
  const system = python("usr/python3");
  const { options } = await launch([".", at("workspace/bin"), at("usr")]);
  assert.equal(options.env.PATH, at("usr"));
  assert.equal(options.cwd, at("extension"));
  assert.equal(basename(readFileSync(`${system}.ran`, "utf8").trim()), "extension");
});

test("a user's setting that leads into the workspace waits for trust", async (context) => {
  const { python, launch } = machine(context);
  const own = python("workspace/.venv/bin/python");
  const choices = [
    { pythonPath: "${workspaceFolder}/.venv/bin/python" },
    { pythonPath: ".venv/bin/python" },
    { serverCommand: [own, "-m", "skill_lsp", "server"] },
  ];
  for (const settings of choices) await assert.rejects(launch([], settings), /untrusted workspace/);
  assert.ok(!ran(own));
  for (const settings of choices) assert.equal((await launch([], settings, true)).command, own);
});

test("a configured server is found on PATH and needs no Python", async (context) => {
  const { at, python, launch } = machine(context);
  const server = python("usr/skill-lsp");
  const { command, args } = await launch([at("usr")], { serverCommand: ["skill-lsp", "server"] });
  assert.deepEqual([command, ...args], [server, "server"]);
});

test("a wrong setting is reported, and not replaced by a guess", async (context) => {
  const { at, python, launch } = machine(context);
  python("usr/python3");
  const old = python("old/python3", "3.8");
  await assert.rejects(launch([at("usr")], { pythonPath: old }), /pythonPath.*is Python 3\.8/);
  await assert.rejects(launch([at("usr")], { pythonPath: at("usr") }), /not an executable file/);
  await assert.rejects(launch([at("usr")], { serverCommand: ["absent"] }), /absent, which is not on PATH/);
});

test("a per-user Python is taken when the home folder is the workspace, but not from a clone", async (context) => {
  const { at, python, launch } = machine(context);
  const planted = python("home/clone/bin/python3");
  const own = python("home/.local/bin/python3");
  const workspaceFolders = [at("home"), at("home/clone")];
  const { command } = await launch([dirname(planted), dirname(own)], {}, false, { workspaceFolders });
  assert.equal(command, own);
  assert.ok(!ran(planted));
});

test("on Windows, the server runs on the program behind a batch shim", async (context) => {
  const { at, python, launch } = machine(context);
  const real = python("pyenv/versions/3.12/python.exe");
  const shim = python("pyenv/shims & more/python.bat", `'${JSON.stringify(real)}'`);
  const windowsShell = at("cmd.exe");
  const standIn = '#!/bin/sh\ncase "$4" in *%SKILL_LSP_SHIM%*probe.py*) exec "$SKILL_LSP_SHIM";; esac\n';
  writeFileSync(windowsShell, standIn, { mode: 0o755 });
  for (const settings of [{}, { pythonPath: "python" }, { pythonPath: shim }]) {
    assert.equal((await launch([dirname(shim)], settings, false, { windowsShell })).command, real);
  }

  const planted = python("workspace/python.exe");
  python("pyenv/shims & more/python.bat", `'${JSON.stringify(planted)}'`);
  await assert.rejects(launch([dirname(shim)], {}, false, { windowsShell }), /none was found/);
  await assert.rejects(launch([], { pythonPath: shim }, false, { windowsShell }), /untrusted workspace/);
  assert.ok(!ran(planted));
});
