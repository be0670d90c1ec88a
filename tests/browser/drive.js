// Drives the pages in headless Chromium. `tests/suite/pages.rs` writes them and runs this:
//
//   node tests/browser/drive.js FOLDER
//
// FOLDER holds `plain/*.html`, `marked/*.html` (with markup for names), `cases/*.html` for `cases.js`, and
// the JSON log of `plain/run.html` as `log.jsonl`. With SCREENSHOTS set to a folder, it saves pictures there too.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { cases } from "./cases.js";

const MARKUP = "</script><b>x</b>";
const LOOKS = [
  { name: "wide", viewport: { width: 1100, height: 800 }, colorScheme: "light" },
  { name: "narrow", viewport: { width: 375, height: 700 }, colorScheme: "dark" },
];

const folder = process.argv[2];
const executablePath = process.env.PATH.split(delimiter)
  .map((directory) => join(directory, "chromium"))
  .find(existsSync);
assert(executablePath, "`chromium` is not on PATH");

// Runs `check` on a page, which must fetch nothing and complain of nothing.
async function visit(page, file, check) {
  const url = pathToFileURL(join(folder, file)).href;
  const problems = [];
  page.removeAllListeners();
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`error: ${error}`));
  page.on("request", (request) => request.url() === url || problems.push(`request: ${request.url()}`));
  await page.setViewportSize(LOOKS[0].viewport);
  await page.emulateMedia({ colorScheme: LOOKS[0].colorScheme });
  await page.goto(url);
  try {
    await check(page);
    assert.deepEqual(problems, []);
    console.log(`ok ${file} ${check.name}`);
  } catch (error) {
    console.error(`FAILED ${file} ${check.name}\n${error.stack}`);
    process.exitCode = 1;
  }
}

// The ordinary words that run over the end of a line. Code may break anywhere.
function brokenWords() {
  const [texts, range, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new Range(), []];
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.closest("code, pre, script, svg, footer")) continue;
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/(?<!\S)[A-Za-z]{2,15}(?![^\s.,:])/g)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word);
    }
  }
  return broken;
}

async function checkLayout(page, file) {
  for (const { name, viewport, colorScheme } of LOOKS) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert(width <= viewport.width, `${file} is ${width} pixels wide in a ${name} window`);
    assert.deepEqual(await page.evaluate(brokenWords), [], `${file} breaks words in a ${name} window`);
    if (process.env.SCREENSHOTS) {
      const path = join(process.env.SCREENSHOTS, `${file.replace("/", "-")}-${name}.png`);
      await page.screenshot({ path, fullPage: true });
    }
  }
}

async function checkMarkupIsText(page, file) {
  assert((await page.locator("body").innerText()).includes(MARKUP), `${file} does not show the name`);
  assert.equal(await page.locator("b").count(), 0, `${file} took the name for markup`);
}

async function checkReplay(page) {
  const events = readFileSync(join(folder, "log.jsonl"), "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const lines = events.filter((event) => event.text.trim() !== "");
  // Step 0 comes before the first line, and one more step after the last.
  const lastStep = lines.length + 1;

  async function expectStep(step) {
    const health = {};
    for (const event of events.filter((event) => event.id < (lines[step]?.id ?? Infinity))) {
      if (event.event === "enter") health[event.who] = event.vitals.pools.health[0];
      if (event.event === "damage" || event.event === "heal") health[event.who] = event.health;
    }
    const shown = await page.evaluate(() => ({
      position: document.querySelector("#position").textContent,
      line: document.querySelector("#log [aria-current] .line").textContent.trim(),
      cards: [...document.querySelectorAll(".card")].map((card) => [
        card.querySelector("strong").textContent,
        parseFloat(card.querySelector(".amount").textContent),
      ]),
    }));
    assert.equal(shown.position, `Step ${step} of ${lastStep}`);
    assert.deepEqual(Object.fromEntries(shown.cards), health, `health at step ${step}`);
    if (lines[step - 1]) assert.equal(shown.line, lines[step - 1].text.trim());
  }

  await expectStep(0);
  for (let step = 1; step <= lastStep; step++) {
    await page.keyboard.press("ArrowRight");
    await expectStep(step);
  }
  const rounds = lines.flatMap((line, index) => (line.event === "round" ? [index + 1] : []));
  for (const [act, step] of [
    [() => page.click("#next"), lastStep],
    [() => page.click("#back"), lastStep - 1],
    [() => page.click("#first"), 0],
    [() => page.click("#next"), 1],
    [() => page.keyboard.press("End"), lastStep],
    [() => page.locator("#scrubber").fill("40"), 40],
    [() => page.keyboard.press("ArrowLeft"), 39],
    [() => page.keyboard.press("Shift+ArrowRight"), rounds.find((step) => step > 39)],
    [() => page.keyboard.press("Home"), 0],
  ]) {
    await act();
    await expectStep(step);
  }

  await page.locator("#scrubber").fill(String(lastStep - 2));
  await page.click("#play");
  await page.getByText(`Step ${lastStep} of`).waitFor();
  assert.equal(await page.textContent("#play"), "Play", "playing stops at the end");

  const status = lines.find((line) => line.event === "apply");
  await page.locator("#scrubber").fill(String(lines.indexOf(status) + 1));
  const card = page.locator(".card", { hasText: status.who });
  assert((await card.locator(".statuses").innerText()).includes(status.status));
  assert.equal(await card.locator(".amount").nth(1).textContent(), status.vitals.pools.mana.join(" / "));

  const hit = lines.find((line) => line.event === "damage");
  const explanation = page.locator(`#log [data-event="${hit.id}"] pre`);
  assert(!(await explanation.isVisible()));
  await page.click(`#log [data-event="${hit.id}"] summary`);
  assert((await explanation.innerText()).includes(hit.explanation.join("\n")));
  await expectStep(lines.indexOf(hit) + 1);

  await page.selectOption("#filter", { label: hit.who });
  const visible = await page.locator("#log li:not(.heading):visible").evaluateAll((items) => items.map((item) => Number(item.dataset.event)));
  // A line is theirs if they are in it, or in what follows from it.
  const concerns = (event) =>
    [event.who, event.source, event.target, event.other].includes(hit.who) ||
    events.some((later) => later.cause === event.id && concerns(later));
  const theirs = lines.filter((line) => line.who && concerns(line));
  assert(theirs.length > 0 && theirs.length < lines.length / 2);
  assert.deepEqual(visible, theirs.map((line) => line.id));
}

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage();
  await visit(page, "plain/run.html", checkReplay);
  for (const [name, checks] of Object.entries(cases)) {
    for (const check of Object.values(checks)) await visit(page, `cases/${name}.html`, check);
  }
  for (const kind of ["plain", "marked", "cases"]) {
    for (const file of readdirSync(join(folder, kind)).map((name) => `${kind}/${name}`)) {
      await visit(page, file, async () => {
        if (file.endsWith("run.html")) await page.locator("#scrubber").fill("3");
        if (kind === "marked") await checkMarkupIsText(page, file);
        await checkLayout(page, file);
        if (kind === "marked" && file.endsWith("sim.html")) {
          await page.locator(".watch").first().click();
          await checkMarkupIsText(page, file);
        }
      });
    }
  }
} finally {
  await browser.close();
}
