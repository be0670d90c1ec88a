// Measures how soon the studio answers, and how smooth typing stays during a long run.

import { launch, STUDIO, Studio } from "./support.js";

const browser = await launch();
const median = (times) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

/** Notes the time of each new figure, and of each key, in the page's own clock. */
function instrument() {
  Object.assign(window, { figures: [], keys: [] });
  let last;
  new MutationObserver(() => {
    const board = document.querySelector(".scoreboard:not([data-state=stale]) .rates")?.textContent;
    if (board && board !== last) window.figures.push(performance.now());
    last = board || last;
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  const onKey = ({ timeStamp }) => requestAnimationFrame(() => window.keys.push([timeStamp, performance.now()]));
  addEventListener("keydown", onKey, true);
}

async function opened() {
  const context = await browser.newContext();
  await context.addInitScript(instrument);
  return Studio.open(context, STUDIO.href);
}

const openings = [];
for (let run = 0; run < 5; run++) {
  const { page } = await opened();
  openings.push(await page.evaluate(() => window.figures[0]));
  await page.context().close();
}
console.log(`First answer after opening: ${median(openings)} ms`);

const studio = await opened();
for (const template of ["starter", "campaign", "tabletop", "tactics", "cards", "roguelike", "monsters"]) {
  await studio.template(template);
  const times = [];
  for (let edit = 0; edit < 5; edit++) {
    await studio.page
      .getByLabel(/^classes › .* › max_health$/)
      .or(studio.page.getByLabel(/› level$/))
      .first()
      .focus();
    await studio.page.evaluate(() => (window.figures = []));
    await studio.changing(() => studio.page.keyboard.press("ArrowUp"));
    times.push(await studio.page.evaluate(() => window.figures[0] - window.keys.at(-1)[0]));
  }
  console.log(`First figure after an edit of ${template}: ${median(times)} ms`);
}

await studio.template("starter");
await studio.tab("Advice");
await studio.button("Advise").click();
await studio.tab("rules.ron");
await studio.page.locator(".cm-line").first().click();
await studio.page.evaluate(() => (window.keys = []));
await studio.page.keyboard.type("Typing in a comment while every core is busy.", { delay: 80 });
const delays = await studio.page.evaluate(() => window.keys.map(([pressed, shown]) => shown - pressed));
console.log(
  `From a key to its frame during a long run: ${median(delays)} ms, at worst ${Math.round(Math.max(...delays))} ms`,
);
await browser.close();
