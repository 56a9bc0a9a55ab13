// Compiles and runs the tests in the named folders of test/, and ends with one line of totals.
// With ONLY set to a regular expression, runs the tests whose names match it.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const sources = process.argv.slice(2).flatMap((folder) =>
  readdirSync(`test/${folder}`)
    .filter((name) => name.endsWith(".test.ts"))
    .map((name) => `test/${folder}/${name}`),
);
rmSync("build", { recursive: true, force: true });
await build({
  entryPoints: sources,
  outdir: "build",
  outbase: "test",
  packages: "external",
  platform: "node",
  sourcemap: "inline",
  bundle: true,
});

const compiled = sources.map((source) => source.replace(/^test/, "build").replace(/ts$/, "js"));
const options = ["--enable-source-maps", "--test", "--test-reporter=./scripts/test-reporter.mjs"];
// Each editor takes both cores of a small machine.
options.push("--test-concurrency=1");
if (process.env.ONLY) options.push(`--test-name-pattern=/${process.env.ONLY}/i`);
process.exitCode = spawnSync(process.execPath, [...options, ...compiled], { stdio: "inherit" }).status ?? 1;
