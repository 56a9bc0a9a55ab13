import assert from "node:assert/strict";
import { test } from "node:test";
import { contextRows } from "../../src/context/rows";

test("a budget that is exceeded comes first, and a cut file opens at the cut", () => {
  const cut = { line: 412, why: "Cut at line 412." };
  const [warning, group] = contextRows({
    hostName: "Codex",
    folder: "api",
    tokens: 8192,
    budgets: [
      { name: "instructions", unit: "bytes", limit: 32768, used: 40000, cut: "api/AGENTS.md" },
      { name: "skill listing", unit: "characters", limit: 8000, used: 10 },
    ],
    entries: [
      { path: "api/AGENTS.md", uri: "file:///a", loads: "start", tokens: 8192, size: 10000, why: "", cut },
    ],
  });
  assert.equal(warning?.tooltip, "40,000 of 32,768 bytes. The cut falls in api/AGENTS.md.");
  const row = group?.children[0];
  assert.match(row?.label ?? "", /^8\.2k\sAGENTS\.md$/);
  assert.deepEqual([row?.description, row?.opens], ["cut short · api", { uri: "file:///a", line: 412 }]);
});
