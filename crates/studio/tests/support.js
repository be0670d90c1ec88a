// What the browser tests and the benchmark share. They need `chromium`, a built studio and a built `skirmish`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const STUDIO = new URL("../../../target/studio/skirmish.html", import.meta.url);
const SKIRMISH = process.env.SKIRMISH ?? fileURLToPath(new URL("../../../target/debug/skirmish", import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), "studio-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const skirmish = (folder, ...words) =>
  execFileSync(SKIRMISH, words, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

export function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  assert(executablePath, "`chromium` is not on PATH");
  return chromium.launch({ executablePath });
}

/** The studio in one tab. */
export class Studio {
  /** Requests, errors and complaints, of which there must be none. */
  problems = [];

  static async open(context, url = STUDIO.href) {
    const studio = Object.assign(new Studio(), { page: await context.newPage() });
    const isOwn = (address) => address.split("#")[0] === url.split("#")[0] || /^(blob|data):/.test(address);
    studio.page.setDefaultTimeout(Number(process.env.TIMEOUT ?? 60_000));
    studio.page.on("pageerror", (error) => studio.problems.push(error.stack));
    studio.page.on("console", (message) => studio.problems.push(message.text()));
    studio.page.on("request", (request) => isOwn(request.url()) || studio.problems.push(request.url()));
    await studio.page.goto(url);
    await studio.settled();
    return studio;
  }

  button = (name) => this.page.getByRole("button", { name, exact: typeof name === "string" });
  field = (label) => this.page.getByLabel(label, { exact: true });
  tab = (name) => this.page.getByRole("tab", { name, exact: true }).click();
  settled = () => this.page.locator(".scoreboard[data-state=done]").waitFor({ timeout: 300_000 });
  rates = async () => (await this.page.locator(".scoreboard output").allTextContents()).join(" ");

  /** Does something that changes the game or its players, and waits for the new answer. */
  async changing(work) {
    await this.page.evaluate(() => {
      const board = document.querySelector(".scoreboard");
      window.hasChanged = new Promise((resolve) => new MutationObserver(resolve).observe(board, { attributes: true }));
    });
    await work();
    await this.page.evaluate(() =>
      Promise.race([window.hasChanged, new Promise((_, fail) => setTimeout(fail, 20_000, "no change"))]).then(() => {}),
    );
    await this.settled();
  }

  async template(name) {
    await this.button("Games").click();
    const tile = this.page.getByRole("list", { name: "Templates" }).getByText(name, { exact: true });
    await this.changing(() => tile.click());
  }

  set(label, value) {
    return this.changing(async () => {
      await this.field(label).first().fill(String(value));
      await this.page.keyboard.press("Enter");
    });
  }

  /** Replaces the text of a file. */
  async retype(file, text) {
    await this.tab(file);
    await this.page.locator(".cm-content").click();
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.insertText(text);
  }

  /** The path of what a button downloads. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    return download.path();
  }
}
