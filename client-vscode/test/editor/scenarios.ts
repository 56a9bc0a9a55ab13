/** One VS Code for a file of tests, started by the first of them that runs. */

import { join } from "node:path";
import { after, test } from "node:test";
import { CodeServer, missingTool } from "./code-server";
import { PATIENCE_MS } from "./waiting";
import { Workbench } from "./workbench";

const skip = process.env.CI === "true" ? undefined : missingTool();

export interface Session {
  code: Workbench;
  folder: string;
}

/** `fill` writes the workspace. The result declares a test. */
export function scenariosIn(
  name: string,
  fill: (folder: string) => void,
): (name: string, steps: (session: Session) => Promise<void>) => void {
  let codeServer: CodeServer | undefined;
  let session: Promise<Session> | undefined;
  after(() => codeServer?.close());

  async function start(): Promise<Session> {
    codeServer = new CodeServer();
    const folder = join(codeServer.scratch, name);
    fill(folder);
    const code = new Workbench(await codeServer.open(folder));
    await code.status.waitFor({ timeout: 3 * PATIENCE_MS });
    await code.errorCount();
    return { code, folder };
  }

  return (title, steps) =>
    void test(title, { skip }, async () => {
      session ??= start();
      const { code, folder } = await session;
      const photograph = () =>
        code.page.screenshot({ path: join("build", `${title.replace(/\W+/g, "-")}.png`) });
      try {
        await steps({ code, folder });
        if (process.env.SCREENSHOTS) await photograph();
      } catch (error) {
        await photograph();
        throw error;
      } finally {
        await code.reset();
      }
    });
}
