/** What a user does in VS Code, in terms of its page. */

import assert from "node:assert/strict";
import { basename } from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { BRIEFLY, eventually } from "./waiting";

export class Workbench {
  constructor(readonly page: Page) {}

  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .editor-instance > .monaco-editor");
  }

  /** The text of the page that opens beside a file. */
  get beside(): Locator {
    return this.page.locator(".editor-group-container").nth(1).locator(".view-lines");
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[id="skill-lsp.skill-lsp.status"]');
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  async run(command: string): Promise<void> {
    await this.quickOpen(`>${command}`, command);
  }

  async open(path: string): Promise<void> {
    await this.quickOpen(path, basename(path));
    await this.showing(path);
  }

  async showing(path: string): Promise<void> {
    await this.editor.and(this.page.locator(`[data-uri$="/${path}"]`)).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
  }

  async pick(typed: string, row: string, options = {}): Promise<void> {
    const input = this.page.locator(".quick-input-box input");
    await input.fill(typed, options);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first().click(options);
    await this.timersRun();
  }

  /** A lens that arrives late moves the line and closes the hover, so it is asked for again. */
  async hoverAt(line: number, column: number, text: RegExp): Promise<void> {
    await this.goTo(line, column);
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.run("Show or Focus Hover");
      await this.hover(text).waitFor(BRIEFLY);
    });
  }

  /** A row that is drawn anew loses its hover, so the pointer leaves and comes back. */
  async pointAt(element: Locator, text: RegExp): Promise<void> {
    await eventually(async () => {
      await this.page.mouse.move(0, 0);
      await element.hover(BRIEFLY);
      await this.hover(text).waitFor(BRIEFLY);
    });
  }

  /** The editor draws lenses and links anew at any time, and a click on the old one is lost. */
  async follow(link: Locator, outcome: Locator, modifiers: "Control"[] = []): Promise<void> {
    await eventually(async () => {
      if (await outcome.isVisible()) return;
      await link.click({ modifiers, ...BRIEFLY });
      await outcome.waitFor(BRIEFLY);
    });
  }

  /** From the menu of quick fixes, or the one that a command opens. */
  async quickFix(title: string | RegExp, command?: string): Promise<void> {
    const rows = this.page.locator(".action-widget .monaco-list-row");
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await (command ? this.run(command) : this.page.keyboard.press("Control+."));
      await rows.filter({ hasText: title }).first().waitFor(BRIEFLY);
    });
    // An overlay takes the pointer from this menu, so the keys choose.
    await eventually(async () => {
      const focused = rows.and(this.page.locator(".focused")).filter({ hasText: title });
      if (await focused.count()) return;
      await this.page.keyboard.press("ArrowDown");
      assert.fail(`The focus never reached ${title}`);
    });
    await this.page.keyboard.press("Enter");
  }

  /** Waits for the text to show in the element. The editor draws spaces as no-break spaces. */
  async sees(element: Locator, text: RegExp): Promise<void> {
    await eventually(async () => {
      assert.match((await element.allInnerTexts()).join("\n").replaceAll("\u00a0", " "), text);
    });
  }

  /** From the status bar, once the server is ready. */
  errorCount(): Promise<number> {
    return eventually(async () => {
      const label = (await this.status.getAttribute("aria-label")) ?? "";
      const count = /(\d+) errors? and/.exec(label)?.[1];
      assert.ok(count, `The server is not ready: ${label}`);
      return Number(count);
    });
  }

  saveAll(): Promise<void> {
    return eventually(async () => {
      await this.run("File: Save All Files");
      await this.saved(BRIEFLY);
    });
  }

  /** Waits until VS Code has noted every save. The Explorer's badge also counts files that have no tab. */
  async saved(options = {}): Promise<void> {
    await this.page
      .locator('.tab.dirty, .activitybar a[aria-label*="unsaved file"]')
      .first()
      .waitFor({ state: "detached", ...options });
  }

  async reset(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.saveAll();
    await this.run("View: Close All Editor Groups");
    await this.page.locator(".tabs-container .tab").first().waitFor({ state: "detached" });
  }

  private hover(text: RegExp): Locator {
    return this.page.locator(".monaco-hover:visible", { hasText: text });
  }

  /** The box closes when something else takes the focus, and a new command is listed only once it is reopened. */
  private quickOpen(typed: string, row: string): Promise<void> {
    return eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.pick(typed, row, BRIEFLY).catch(async (error) => {
        await this.page.keyboard.press("Escape");
        throw error;
      });
    });
  }

  /** VS Code notes a change of focus on a timer. A key that overtakes it is bound as in the closed box, and lost. */
  private async timersRun(): Promise<void> {
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  }
}
