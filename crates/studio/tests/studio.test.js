// The studio, used as a designer would use it.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { launch, STUDIO, Studio, scratch, skirmish } from "./support.js";

const browser = await launch();
after(() => browser.close());

/** A test with a studio in a browser that has never seen one. */
function using(name, work, prepare = () => {}) {
  test(name, async () => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
    await prepare(context);
    const studio = await Studio.open(context);
    await work(studio, studio.page, context);
    assert.deepEqual(studio.problems, []);
    await context.close();
  });
}

const textsOf = async (studio) =>
  Object.fromEntries(
    Object.entries(unzipSync(readFileSync(await studio.download("Download")))).map(([name, bytes]) => [
      name,
      strFromU8(bytes),
    ]),
  );
const asset = (path) => readFileSync(new URL(`../../../assets/${path}`, import.meta.url), "utf8");
const HEALTH = "classes › Knight › stats › max_health";
const kept = (page) => page.getByText("Kept in this browser", { exact: true }).waitFor();

async function linkOf(studio) {
  await studio.button("Share").click();
  await studio.page.getByText("has been copied").waitFor();
  return studio.page.evaluate(() => navigator.clipboard.readText());
}

using(
  "a form's edit changes just its value in the text, and the answer stands beside the one before",
  async (studio, page) => {
    const first = await studio.rates();
    await studio.set(HEALTH, 50);
    assert.equal(
      (await textsOf(studio))["rules.ron"],
      asset("starter/rules.ron").replace('"max_health": 40', '"max_health": 50'),
    );
    assert(Number.parseFloat(await studio.rates()) > Number.parseFloat(first));
    assert.equal(await page.locator(".was").first().textContent(), `was ${first.split(" ")[0]}`);
  },
);

using("a drag is one step to undo, also inside a formula", async (studio, page) => {
  await studio.tab("Rules");
  const sides = studio.field("abilities › Ember › effects › 0 › amount: number 2");
  await sides.hover();
  const { x, y } = await sides.boundingBox();
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.down();
  await studio.changing(() => page.mouse.move(x + 5 + 8, y + 5));
  await studio.changing(() => page.mouse.move(x + 5 + 32, y + 5));
  await page.mouse.up();
  assert.match((await textsOf(studio))["rules.ron"], /Damage\(amount: "2d10"\)/);
  await studio.changing(() => page.keyboard.press("Control+Z"));
  assert.equal((await textsOf(studio))["rules.ron"], asset("starter/rules.ron"));
});

using("characters are added, changed and removed, and the comments stay", async (studio) => {
  await studio.changing(() => studio.field("Add to heroes").selectOption("Witch"));
  await studio.changing(() => studio.field("Class of Witch").selectOption("Knight"));
  await studio.set("characters › Witch › level", 2);
  const added = '        (name: "Witch", class: "Knight", team: "heroes", level: 2),\n        // "Bandit 1"';
  assert.equal(
    (await textsOf(studio))["battle.ron"],
    asset("starter/battle.ron").replace('        // "Bandit 1"', added),
  );
  await studio.changing(() => studio.button("Remove Witch").click());
  assert.equal((await textsOf(studio))["battle.ron"], asset("starter/battle.ron"));
});

using("copying a record adds it and changes no other, in every template", async (studio, page) => {
  page.on("dialog", (dialog) => dialog.accept("Twin"));
  await studio.tab("Rules");
  for (const template of ["campaign", "tabletop-map", "tactics", "cards", "roguelike", "monsters"]) {
    await studio.template(template);
    const before = await textsOf(studio);
    await studio.changing(() =>
      studio
        .button(/^Copy /)
        .first()
        .click(),
    );
    for (const [name, text] of Object.entries(await textsOf(studio))) {
      const lines = new Set(text.split("\n"));
      assert.deepEqual(
        before[name].split("\n").filter((line) => !lines.has(line)),
        [],
        template,
      );
    }
    await studio.field("Search the rules").fill("Twin");
    await studio.button("Copy Twin").waitFor();
  }
});

using(
  "a mistake in the text is marked in place, the last result stays as stale, and a quick fix mends it",
  async (studio, page) => {
    const first = await studio.rates();
    await studio.retype("battle.ron", asset("starter/battle.ron").replace('class: "Witch"', 'class: "Wich"'));
    await page.getByText("Stale: the last good result").waitFor();
    assert.equal(await studio.rates(), first);
    assert.equal(await page.locator(".cm-lintRange-error").textContent(), '"Wich"');
    await page.locator(".cm-lintRange-error").hover();
    await studio.changing(() => page.locator(".cm-diagnosticAction").click());
    assert.equal((await textsOf(studio))["battle.ron"], asset("starter/battle.ron"));
  },
);

using("the text editor completes, explains and goes to a definition", async (studio, page) => {
  await studio.retype(
    "battle.ron",
    'Scenario(rules: "rules.ron", characters: [(name: "B", class: "Bandit"), (name: "A", class: ',
  );
  await page.keyboard.type('"Kn');
  await page.getByRole("option", { name: /Knight/ }).click();
  await page.keyboard.press("End");
  await studio.changing(() => page.keyboard.insertText(")])"));
  await page.locator(".cm-line").getByText('"Bandit"').hover();
  await page.locator(".cm-lsp-documentation").getByText("max_health").first().waitFor();
  await page.locator(".cm-line").getByText('"Knight"').click();
  await page.keyboard.press("F12");
  await page.locator(".cm-activeLine", { hasText: '"Knight": (stats' }).waitFor();
});

using("cells that are pasted past a sheet's end are all kept", async (studio, page) => {
  await studio.template("campaign");
  await studio.tab("monsters.csv");
  const old = asset("templates/campaign/monsters.csv");
  const [heading, model, ...rest] = old.trimEnd().split("\n");
  const rows = [1, 2, 3, 4, 5, 6].map((number) => model.split(",").with(0, `Pasted, ${number}`));
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    rows.map((row) => `${row.join("\t")}\r\n`).join(""),
  );
  await page.locator(".tabulator-cell[tabulator-field=c0]").first().click();
  for (const _ of [heading, model, ...rest]) await page.keyboard.press("ArrowDown");
  await studio.changing(() => page.keyboard.press("Control+V"));
  const pasted = rows.map((row) => `${row.with(0, `"${row[0]}"`).join(",")}\n`).join("");
  assert.equal((await textsOf(studio))["monsters.csv"], old + pasted);
  await studio.changing(() => studio.button("Undo").click());
  assert.equal((await textsOf(studio))["monsters.csv"], old);
});

using("a map is added, painted and peopled", async (studio, page) => {
  const square = (at) => page.locator(`.editor-pane [data-square="${at}"]`);
  await studio.tab("Map");
  await studio.changing(() => studio.button("Add a map").click());
  await square("4,1").hover();
  await studio.changing(() => page.mouse.down());
  await studio.changing(() => square("4,2").hover());
  await page.mouse.up();
  await studio.button("Place Ada").click();
  await studio.changing(() => square("2,3").click());
  const text = (await textsOf(studio))["battle.ron"];
  assert.match(text, /"\.{10}",\s+"\.{4}#\.{5}",\s+"\.{4}#\.{5}",\s+"\.{10}"/);
  assert.match(text, /name: "Ada", class: "Knight", team: "heroes", at: \(2, 3\)/);
  await square("4,1").click();
  await page.getByRole("alert").getByText("Nothing was changed").waitFor();
});

using("a battle is played to its end by cards, targets and squares, and a move is taken back", async (studio, page) => {
  await studio.tab("Play");
  const log = () => page.locator(".log").innerText();
  const idle = () => page.locator(".play .working").waitFor({ state: "detached" });
  const click = async (selector) => {
    await page.locator(selector).first().click();
    await idle();
  };
  await studio.template("tactics");
  await studio.button("New battle").click();
  const start = await log();
  await click(".play .board .marked");
  assert.match(await log(), /^West .* moves to/m);
  await studio.button("Take back").click();
  await idle();
  assert.equal(await log(), start);

  await studio.template("cards");
  await studio.button("New battle").click();
  await studio.button("Hint").click({ trial: true });
  await studio.button("Hint").click();
  await page.getByText("A search would choose").waitFor();
  while (!(await page.locator(".prompt").textContent()).startsWith("The battle is")) {
    await click((await page.locator(".fighter.marked").count()) ? ".fighter.marked" : ".move:enabled");
  }
  assert.match(await log(), /wins in round/);
});

using("a tuned number is applied and undone", async (studio) => {
  await studio.tab("Tune");
  await studio.field("The number to vary").selectOption({ label: HEALTH });
  await studio.button("Tune").click();
  await studio.changing(() => studio.button(/^Apply classes.Knight.stats.max_health=/).click());
  assert(Math.abs(Number.parseFloat(await studio.rates()) - 50) < 4);
  await studio.changing(() => studio.button("Undo").click());
  assert.equal((await textsOf(studio))["rules.ron"], asset("starter/rules.ron"));
});

using("each other question shows its page", async (studio, page) => {
  for (const [tab, button, kind] of [
    ["Watch", undefined, /Replay|Battle/],
    ["Sweep", "Sweep", /Sweep/],
    ["Rank", "Rank", /Ranking/],
    ["Matchups", "Play them all", /Matchups/],
  ]) {
    await studio.tab(tab);
    if (button) await studio.button(button).click();
    assert.match(await page.frameLocator("iframe").locator(".kind").first().textContent(), kind);
  }
});

using("a long run is stopped, and the next edit is answered", async (studio, page) => {
  await studio.field("Battles").selectOption("10000000");
  await page.locator(".working progress[value]").waitFor();
  await studio.button("Stop").click();
  await studio.settled();
  await studio.changing(() => studio.field("Battles").selectOption(""));
  await studio.set(HEALTH, 500);
  assert.equal(await studio.rates(), "100.0% 0.0%");
});

using(
  "a worker that runs out of memory is reported and replaced",
  async (studio, page) => {
    await studio.tab("Exact odds");
    await studio.button("Work out the exact odds").click();
    await page.getByRole("alert").getByText("out of memory").waitFor();
    await studio.set(HEALTH, 500);
    assert.equal(await studio.rates(), "100.0% 0.0%");
    // Real memory takes minutes to fill, so the worker is given the trap that Rust then ends with.
  },
  (context) =>
    context.addInitScript(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (message) {
        if (message.call.name === "odds") this.onmessage({ data: { crash: "RuntimeError: unreachable" } });
        else postMessage.call(this, message);
      };
    }),
);

using("a reload keeps the game", async (studio, page) => {
  await studio.set(HEALTH, 47);
  await kept(page);
  await page.reload();
  assert.equal(await studio.field(HEALTH).inputValue(), "47");
});

using("two tabs keep each other's work", async (one, page, context) => {
  await one.set(HEALTH, 41);
  await kept(page);
  const two = await Studio.open(context);
  await one.set(HEALTH, 42);
  await kept(page);
  await two.set(HEALTH, 43);
  await two.page.getByText("Both are kept").waitFor();
  await kept(two.page);
  for (const [studio, health] of [
    [one, "42"],
    [two, "43"],
  ]) {
    await studio.page.reload();
    assert.equal(await studio.field(HEALTH).inputValue(), health);
  }
});

using("a link holds the whole game, and replaces nobody's own", async (studio, page, context) => {
  await studio.set(HEALTH, 44);
  const link = await linkOf(studio);
  await studio.set(HEALTH, 45);
  const guest = await Studio.open(context, link);
  assert.equal(await guest.field(HEALTH).inputValue(), "44");
  await guest.set(HEALTH, 46);
  await kept(guest.page);
  await page.reload();
  assert.equal(await studio.field(HEALTH).inputValue(), "45");
});

using("a damaged link is refused in words", async (studio, _, context) => {
  const link = await linkOf(studio);
  const middle = link.indexOf("#") + 300;
  const flipped = link.slice(0, middle) + (link[middle] === "A" ? "B" : "A") + link.slice(middle + 1);
  for (const damaged of [link.slice(0, -400), flipped, `${STUDIO.href}#game=%%%`]) {
    const guest = await Studio.open(context, damaged);
    await guest.page.getByRole("alert").getByText("This link cannot be opened").waitFor();
    assert.deepEqual([await guest.rates(), guest.problems], [await studio.rates(), []]);
  }
});

using("the command line runs a downloaded zip, and the studio opens a zip of a folder", async (studio, page) => {
  await studio.set(HEALTH, 33);
  const [texts, folder] = [await textsOf(studio), mkdtempSync(join(scratch, "zip-"))];
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), text);
  const expected = skirmish(folder, "sim", "battle.ron", "--format", "json");
  assert.equal(readFileSync(await studio.download("Save as JSON"), "utf8"), expected);

  const saved = Object.entries(texts).map(([name, text]) => [
    `game/${name}`,
    strToU8(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  ]);
  const buffer = Buffer.from(zipSync({ ...Object.fromEntries(saved), "__MACOSX/game/._battle.ron": strToU8("\0") }));
  await studio.button("Games").click();
  await studio.changing(() =>
    page.locator("input[type=file]").setInputFiles({ name: "mine.zip", mimeType: "application/zip", buffer }),
  );
  assert.equal(await studio.field("Name of the game").inputValue(), "mine");
  assert.equal(readFileSync(await studio.download("Save as JSON"), "utf8"), expected);
});

for (const [state, script] of Object.entries({
  full: `IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }`,
  refused: `IDBFactory.prototype.open = () => { throw new DOMException("access is denied", "SecurityError"); }`,
})) {
  using(
    `storage that is ${state} is said to be, and the work can still be downloaded`,
    async (studio, page) => {
      await studio.set(HEALTH, 48);
      await page.getByText("Not kept", { exact: true }).waitFor();
      assert.match(
        await page.getByRole("alert").textContent(),
        state === "full" ? /storage is full/ : /access is denied/,
      );
      assert.match((await textsOf(studio))["rules.ron"], /"max_health": 48/);
    },
    (context) => context.addInitScript(script),
  );
}

using("markup in names stays text everywhere", async (studio, page, context) => {
  const markup = "<img src=x onerror=alert(1)><u>x</u>";
  const text = `Scenario(rules: (stats: {"max_health": 9}, attack: [Damage(amount: 2)], classes: {"${markup}": (text: "${markup}")}),
    map: (size: (3, 1)), characters: [(name: "${markup}", class: "${markup}"), (name: "B", class: "${markup}")])`;
  await studio.changing(() => studio.retype("battle.ron", text));
  await studio.field("Name of the game").fill(markup);
  const check = async (on) => {
    for (const frame of on.frames()) assert.equal(await frame.locator("u, img[src=x]").count(), 0);
  };
  await page.locator(".cm-line").getByText(`"${markup}"`).last().hover();
  await page.locator(".cm-lsp-documentation").getByText(markup).first().waitFor();
  await check(page);
  await page.mouse.move(0, 0);
  page.on("dialog", (dialog) => dialog.accept("sheet.csv"));
  await studio.button("Add a file").click();
  // The grid may still be laying itself out, and then replaces the cell between the two clicks.
  for (let tries = 0; tries < 20 && !(await page.locator(".tabulator-cell input").count()); tries++) {
    await page.locator(".tabulator-cell[tabulator-field=c1]").first().dblclick();
  }
  await page.locator(".tabulator-cell input").fill(markup);
  await page.keyboard.press("Enter");
  await page.locator(".tabulator-cell", { hasText: markup }).waitFor();
  await check(page);
  const guest = await Studio.open(context, await linkOf(studio));
  for (const tab of ["Rules", "Map", "Characters", "Watch", "Play"]) {
    await guest.tab(tab);
    if (tab === "Watch") await guest.page.frameLocator("iframe").getByText(markup).first().waitFor();
    await check(guest.page);
  }
  await guest.button("New battle").click();
  await guest.page.locator(".fighter", { hasText: markup }).waitFor();
  await guest.button("Games").click();
  await guest.page.locator(".tile", { hasText: markup }).waitFor();
  await check(guest.page);
  assert.deepEqual(guest.problems, []);
});

using("each example of the tutorial gives an answer", async (studio, page) => {
  await studio.button("Tutorial").click();
  let tried = 0;
  while (await studio.button("Next").isEnabled()) {
    await studio.button("Next").click();
    if (!(await studio.button("Try this step").count())) continue;
    await studio.changing(() => studio.button("Try this step").click());
    assert.equal(await page.locator(".error").count(), 0);
    tried += 1;
  }
  assert(tried >= 4);
});

test("it works from a static server and on a phone, and asks for nothing more", async () => {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader("Content-Type", "text/html").end(readFileSync(STUDIO));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const context = await browser.newContext({ viewport: { width: 375, height: 700 }, hasTouch: true });
  const studio = await Studio.open(context, `http://127.0.0.1:${server.address().port}/`);
  await studio.set(HEALTH, 50);
  for (const tab of ["Rules", "Map", "Tune", "Play"]) {
    await studio.tab(tab);
    assert.equal(await studio.page.evaluate(() => document.documentElement.scrollWidth), 375, tab);
  }
  await context.close();
  server.close();
  assert.deepEqual([asked, studio.problems], [["/"], []]);
  assert(readFileSync(STUDIO).length <= 12e6);
});
