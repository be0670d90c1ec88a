// What each page in `cases/` must do. `tests/suite/pages.rs` has their scenarios and commands.

import assert from "node:assert/strict";

const line = (page, text) => page.locator("#log li", { has: page.locator(".line", { hasText: text }) }).first();
const why = async (page, text) => (await line(page, text).locator("pre").allTextContents()).join();
const stepOf = (item) => item.evaluate((item) => [...item.parentNode.children].indexOf(item));
const goTo = async (page, text) => page.locator("#scrubber").fill(String(await stepOf(line(page, text))));
const texts = async (items) => (await items.allInnerTexts()).map((text) => text.trim().replace(/\s+/g, " "));
const cards = (page) => texts(page.locator(".card:visible strong"));
const section = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: title }) });
const numbered = (name, from, to) => Array.from({ length: to - from + 1 }, (_, index) => `${name} ${from + index}`);
const fill = (bar) => bar.locator(".fill").evaluate((fill) => getComputedStyle(fill).backgroundColor);
const PARTY = ["Brenna", "Isolde", "Osric"];

// The bold lines of one team in the wide chart, each as its heights in pixels from the top.
function heights(page, team) {
  const lines = page.locator(`.drawing.wide [data-mark="line"][data-series="${team}"] polyline`);
  return lines.evaluateAll((lines) => lines.map((line) => [...line.points].map((point) => point.y)));
}

const token = (page, who) => page.locator(".token", { has: page.locator("title", { hasText: who }) });
const card = (page, who) => page.locator(".card", { hasText: who });

const shownLines = (page) => texts(page.locator("#log li:not(.heading):visible .line"));
const currentLine = async (page) => (await texts(page.locator("#log [aria-current]:visible .line"))).join();
// The squares that a line on the map goes through.
const squaresOf = (line) => line.evaluate((line) => [...line.points].map(({ x, y }) => `${Math.floor(x)},${Math.floor(y)}`).join(" "));
const [trail, arrow] = ["#walk", ".aim.head"].map((kind) => (page) => squaresOf(page.locator(kind)));

// Ann walks from (0, 1) to 2 from Bob, who is at (5, 1), and throws a bomb with a range of 2 and a radius of 1.
function onGrid({ hex = false, stop, range, area }) {
  const centre = (x, y) => (hex ? [x + 0.5 + (y % 2) / 2, (y * Math.sqrt(3)) / 2 + 1 / Math.sqrt(3)] : [x + 0.5, y + 0.5]);
  const squares = [0, 1, 2, 3].map((y) => [0, 1, 2, 3, 4, 5, 6].map((x) => centre(x, y)));
  // A row of the map is a word, with an x for each square whose centre is within a shape.
  const covered = (shape) =>
    shape.evaluate((shape, squares) => {
      const inward = shape.getScreenCTM().inverse().multiply(shape.ownerSVGElement.getScreenCTM());
      const isInside = (point) => shape.isPointInFill(new DOMPoint(...point).matrixTransform(inward));
      return squares.map((row) => row.map((point) => (isInside(point) ? "x" : ".")).join("")).join(" ");
    }, squares);
  async function assertAt(page, who, square) {
    const off = await token(page, who).locator(".body").evaluate((body, [x, y]) => {
      const inward = body.ownerSVGElement.getScreenCTM().inverse().multiply(body.getScreenCTM());
      return Math.hypot(inward.e - x, inward.f - y);
    }, centre(...square));
    assert(off < 0.02, `${who} is ${off} from ${square}`);
  }
  return {
    async "tokens follow the steps, both ways"(page) {
      await assertAt(page, "Ann", [0, 1]);
      await page.keyboard.press("ArrowRight");
      await page.waitForFunction(() => document.getAnimations().length === 0);
      await assertAt(page, "Ann", stop);
      assert.equal(await page.locator("#walk").evaluate((walk) => walk.points.length), 4);
      await page.keyboard.press("End");
      assert(await token(page, "Bob").locator("path").isVisible(), "the fallen are a cross");
      await page.keyboard.press("Home");
      await assertAt(page, "Ann", [0, 1]);
      await assertAt(page, "Bob", [5, 1]);
      assert(await token(page, "Bob").locator("text").isVisible());
    },

    async "a range and an area last as long as what follows from their action"(page) {
      for (const text of ["casts Bomb", "HP 5"]) {
        await goTo(page, text);
        assert.deepEqual([await covered(page.locator("#range")), await covered(page.locator("#area"))], [range, area]);
      }
      await goTo(page, "HP 0");
      assert(!(await covered(page.locator("#area"))).includes("x"));
    },

    async "terrain is where the rows have it, and its name stays text"(page) {
      const [wall, tagged] = await page.locator(".ground").all();
      assert.equal(await covered(wall), "....... ....... ....... ......x");
      assert.equal(await covered(tagged), "....... ....... ....... x......");
      assert((await page.innerText(".map-key")).includes("</script><b>x</b>"));
    },
  };
}

export const cases = {
  square: onGrid({ stop: [3, 1], range: "..xxx.. .xxxxx. ..xxx.. ...x...", area: ".....x. ....xxx .....x. ......." }),
  diagonal: onGrid({ stop: [3, 0], range: ".xxxxx. .xxxxx. .xxxxx. .......", area: "....xxx ....xxx ....xxx ......." }),
  hex: onGrid({ hex: true, stop: [3, 1], range: "..xxxx. .xxxxx. ..xxxx. ..xxx..", area: ".....xx ....xxx .....xx ......." }),

  vast: {
    async "a phone shows the part of a large map where they are, or all of it"(page) {
      await page.setViewportSize({ width: 375, height: 700 });
      await goTo(page, "casts Bomb");
      const boxes = () =>
        Promise.all([page.locator("#field svg"), ...["Ann", "Bob"].map((who) => token(page, who).locator(".body"))].map((part) => part.boundingBox()));
      let [map, ann, bob] = await boxes();
      assert(ann.width > 18 && bob.x > ann.x + ann.width && ann.x > map.x && bob.x + bob.width < map.x + map.width);
      assert(ann.y > map.y && ann.y + ann.height < map.y + map.height);
      await page.click("#zoom");
      [map, ann] = await boxes();
      assert(ann.width > 10 && Math.abs((ann.x - map.x) / map.width - 198 / 256) < 0.05);
    },
  },

  wide: {
    async "the part of a map that is in view has its coordinates"(page) {
      await goTo(page, "casts Bomb");
      for (const viewport of [{ width: 1100, height: 800 }, { width: 375, height: 700 }]) {
        await page.setViewportSize(viewport);
        await page.evaluate(() => new Promise(requestAnimationFrame));
        const numbered = (kind, number) => page.locator(`#edges .${kind}`).getByText(number, { exact: true });
        const parts = [page.locator("#field svg"), token(page, "Bob").locator(".body"), numbered("column", "45"), numbered("row", "30")];
        const [map, bob, column, row] = await Promise.all(parts.map((part) => part.boundingBox()));
        assert(Math.abs(column.x + column.width / 2 - bob.x - bob.width / 2) < 2 && column.y >= map.y - 1 && column.height > 9);
        assert(Math.abs(row.y + row.height / 2 - bob.y - bob.height / 2) < 2 && row.x >= map.x);
      }
      await page.click("#zoom");
      assert(await page.locator(".backdrop .rulers").isVisible());
      assert.equal(await page.locator("#edges text").count(), 0);
    },
  },

  ambush: {
    async "an attack of opportunity comes after the walk so far, and says who provoked it"(page) {
      const lines = ["Ann gets as far as (2, 0)", "Bob reacts, provoked by Ann", "Bob attacks Ann", "Ann takes 3 damage (HP 7)"];
      assert.deepEqual((await shownLines(page)).slice(0, 6), [...lines, "Ann moves to (5, 0)", "Ann attacks Cy"]);
      for (const text of lines) {
        await goTo(page, text);
        assert.deepEqual([await trail(page), await arrow(page)], ["0,0 1,0 2,0", text === lines[0] ? "" : "2,1 2,0"], text);
      }
      assert.match(await why(page, "gets as far"), /^chose attack/);
      assert.match(await why(page, "Bob reacts"), /provoked by Ann, who steps from \(2, 0\) to \(3, 0\)/);
      await goTo(page, "Ann moves to");
      assert.equal(await trail(page), "0,0 1,0 2,0 3,0 4,0 5,0");
      await goTo(page, "Ann attacks Cy");
      assert.equal(await trail(page), "");
    },
  },

  "ambush-fatal": {
    async "a walk that ends in a defeat is shown too"(page) {
      assert.equal((await shownLines(page))[0], "Ann gets as far as (2, 0)");
      await goTo(page, "Ann is defeated");
      assert.equal(await trail(page), "0,0 1,0 2,0");
    },
  },

  counter: {
    async "following a character keeps all that is done to it"(page) {
      await page.selectOption("#filter", { label: "Ann" });
      assert.deepEqual((await shownLines(page)).slice(0, 5), [
        "Ann attacks Bob", "Bob takes 1 damage (HP 9)", "Bob strikes back", "It misses", "Ann attacks Bob",
      ]);
    },

    async "the arrow is that of the one who strikes back"(page) {
      for (const [text, squares] of [["Ann attacks Bob", "0,0 3,0"], ["Bob strikes back", "3,0 0,0"], ["It misses", "3,0 0,0"]]) {
        await goTo(page, text);
        assert.equal(await arrow(page), squares, text);
      }
    },

    async "after the menu, Right goes to the character's next step"(page) {
      await page.focus("#filter");
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("ArrowRight");
      assert.deepEqual([await page.innerText("#filter option:checked"), await currentLine(page)], ["Cy", "Cy attacks Bob"]);
    },

    async "Enter presses a button that has the focus, but after an arrow key opens the why"(page) {
      await page.focus("#next");
      await page.keyboard.press("Enter");
      assert.equal(await currentLine(page), "Round 1");
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("Enter");
      assert.equal(await currentLine(page), "Bob takes 1 damage (HP 9)");
      assert.equal(await page.locator("#log [aria-current] pre:visible").count(), 1);
    },

    async "while following, every way to a step leads to a line that is shown"(page) {
      await goTo(page, "It misses");
      await page.selectOption("#filter", { label: "Cy" });
      assert.equal(await currentLine(page), "Round 1");
      const reached = new Set();
      for (let step = 0; step < (await page.locator("#log li").count()); step++) {
        await page.locator("#scrubber").fill(String(step));
        reached.add(await stepOf(page.locator("#log [aria-current]")));
        assert.notEqual(await currentLine(page), "", `at ${step}`);
      }
      assert.equal(reached.size, await page.locator("#log li:visible").count());
      await goTo(page, "Round 1");
      await page.locator("#scrubber").press("ArrowUp");
      assert.equal(await currentLine(page), "Cy attacks Bob");
      for (const x of [100, 250, 400, 550, 700, 850]) {
        await page.locator("#player .drawing.wide").click({ position: { x, y: 50 } });
        assert.notEqual(await currentLine(page), "", `at ${x} pixels`);
      }
    },
  },

  types: {
    async "a why has the row, the columns and each factor of a lookup"(page) {
      assert.deepEqual((await why(page, "Cy takes")).split("\n"), [
        "damage = lookup('chart', kind, target)[12] = 12",
        "  chart, row Ember, column Moss: 4",
        "  chart, row Ember, column Frost: 3",
      ]);
    },

    async "a switch says who chose it, and why"(page) {
      assert.match(await why(page, "Cy comes in for Bob"), /^Bob declared this[^]*chose Swap[^]*when round\[1\] == 1: yes/);
      assert.equal(await why(page, "Bob comes in for Cy"), "Cy has fallen, and blue has no other reserve");
    },
  },

  game: {
    async "a card shows the hand"(page) {
      for (const [text, hand] of [["Ann draws", ["Jab ×2", "Dud"]], ["Bob takes", ["Jab", "Dud"]], ["Ann discards", []]]) {
        await goTo(page, text);
        assert.deepEqual(await texts(card(page, "Ann").locator(".held")), hand, text);
      }
      assert.deepEqual(await texts(card(page, "Bob").locator(".hand")), [""]);
    },

    async "a pool without a maximum shows none"(page) {
      assert.deepEqual(await texts(card(page, "Ann").locator(".amount")), ["2 / 2", "1 / 1", "7"]);
    },

    async "a reserve is marked until it comes in"(page) {
      assert.deepEqual(await texts(card(page, "Cy").locator(".badge")), ["in reserve"]);
      await goTo(page, "Cy comes in");
      assert.deepEqual(await texts(page.locator(".card .badge")), ["defeated"]);
    },

    async "following a character keeps its reactions, passes and switches"(page) {
      await page.selectOption("#filter", { label: "Bob" });
      const lines = await texts(page.locator("#log li:not(.heading):visible .line"));
      assert.deepEqual(lines.filter((text) => /reacts|passes|comes in|draws/.test(text)), [
        "Bob reacts", "Bob passes", "Bob reacts", "Cy comes in for Bob",
      ]);
    },
  },

  "sim-game": {
    async "cards drawn stand against those played"(page) {
      assert.deepEqual(await texts(section(page, "Cards").locator(".label, .plot, .value")), [
        "Jab Ann", "Drawn 4.00 · Played 2.00", "50%", "Dud Ann", "Drawn 2.00 · Played 0.00", "0%",
      ]);
      assert.deepEqual(await texts(section(page, "Passes").locator("tbody tr")), ["Bob 1.00 1.00 2.00 0.00", "Cy 0.00 0.00 0.00 1.00"]);
    },
  },

  "sim-field": {
    async "falls are on the map, and a replay over the page has a map of its own"(page) {
      assert.deepEqual(await page.locator(".fall title").allTextContents(), ["(5, 1): Bob 1"]);
      await page.locator(".watch").first().click();
      await token(page, "Bob").click();
      assert.equal(await page.locator("#filter option:checked").innerText(), "Bob");
    },
  },

  dungeon: {
    async "a heading has no working but the turn order"(page) {
      assert.equal(await why(page, "== Crypt =="), "");
      assert.match(await why(page, "Round 1"), /^Brenna: initiative/);
      const working = await page.locator("#log .heading:not(:last-child) pre").allTextContents();
      assert.deepEqual(working.join("\n").split("\n").filter((text) => !/^ |: initiative = /.test(text)), []);
    },

    async "a roll that failed in one turn does not open the next"(page) {
      const working = await page.locator("#log pre").allTextContents();
      const choices = working.filter((text) => /^chose /m.test(text));
      assert(choices.length > 20);
      assert.deepEqual(choices.filter((text) => text.startsWith("if ")), []);
    },

    async "the cards are those of the current fight"(page) {
      for (const [text, others] of [
        ["Victory for party", numbered("Goblin", 1, 6)],
        ["== Crypt ==", numbered("Skeleton", 1, 6)],
        ["== Lair ==", ["Troll"]],
        ["== Guardroom ==", numbered("Goblin", 1, 6)],
      ]) {
        await goTo(page, text);
        assert.deepEqual(await cards(page), [...PARTY, ...others], text);
      }
    },

    async "following a character picks out its line of health"(page) {
      await page.selectOption("#filter", { label: "Isolde" });
      const opacities = await page.locator('.wide [data-mark="trace"]').evaluateAll((all) => all.map((it) => getComputedStyle(it).opacity));
      assert.deepEqual(opacities.slice(0, 3), ["0.25", "1", "0.25"]);
    },

    async "each wave is charted from full health"(page) {
      const [[full]] = await heights(page, 0);
      assert.deepEqual((await heights(page, 1)).map(([first]) => first), [full, full, full]);
      const ticks = (await page.locator(".drawing.wide text").allTextContents()).map((text) => text.trim());
      assert.deepEqual(ticks.filter((text) => !text.endsWith("%")), ["Guardroom", "Crypt", "Lair"]);
    },

    async "defeats are marked on the scrubber"(page) {
      const marks = page.locator("#defeats button");
      assert.equal(await marks.count(), await page.locator("#log .line", { hasText: "is defeated" }).count());
      const step = await stepOf(line(page, "is defeated"));
      const [mark, scrubber] = await Promise.all([marks.first(), page.locator("#scrubber")].map((part) => part.boundingBox()));
      await page.mouse.click(mark.x + mark.width / 2, scrubber.y + scrubber.height / 2);
      assert(Math.abs((await page.inputValue("#scrubber")) - step) <= 2, "the mark is under its place");
      await page.keyboard.press("Home");
      await marks.first().click();
      assert.equal(await page.inputValue("#scrubber"), String(step));
    },

    async "Enter opens the current why, in full view"(page) {
      const shown = page.locator("#log pre:visible");
      for (const viewport of [{ width: 1100, height: 800 }, { width: 375, height: 700 }]) {
        await page.setViewportSize(viewport);
        const step = await stepOf(line(page, "Skeleton 1 takes"));
        await page.locator("#scrubber").fill(String(step - 1));
        await page.click("#next");
        await page.keyboard.press("Enter");
        assert.deepEqual(await shown.allTextContents(), [await why(page, "Skeleton 1 takes")]);
        await page.waitForFunction(() => {
          const working = document.querySelector("#log [open] pre");
          const { left, top, bottom } = working.getBoundingClientRect();
          return [top + 3, bottom - 3].every((y) => document.elementFromPoint(left + 20, y) === working);
        });
        await page.keyboard.press("Enter");
        assert.equal(await shown.count(), 0);
      }
    },
  },

  rooms: {
    async "the trap shows the roll of the one who set it off, and no other"(page) {
      assert.equal(await why(page, "Isolde sets off a dart trap"), "if 1d20[6] + agility[10] < 18: yes");
    },

    async "a trigger that does not fire explains no other line"(page) {
      assert.doesNotMatch(await why(page, "Troll burns for"), /^when /m);
      const gains = page.locator("#log details", { has: page.locator(".line", { hasText: " XP" }) });
      assert.deepEqual((await gains.allTextContents()).filter((text) => text.includes("when chance")), []);
    },

    async "a reward explains the experience, and not the loot before it"(page) {
      assert.equal(await why(page, "picks up the Health Elixir"), "when chance(0.5)[1]: yes");
    },
  },

  ailments: {
    async "burning and poison say where they come from"(page) {
      const [fire, poison] = [await stepOf(line(page, "catches fire")), await stepOf(line(page, "is Poisoned"))];
      assert.equal(await why(page, "Guard 1 burns for"), `5 fire damage from Burning, which Witch applied at step ${fire}`);
      assert.equal(await why(page, "Guard 1 loses"), `4 poison damage from Poisoned, which Witch applied at step ${poison}`);
    },

    async "following a character keeps the action that hit it"(page) {
      await page.selectOption("#filter", { label: "Guard 2" });
      const lines = await texts(page.locator("#log li:not(.heading):visible .line"));
      assert.deepEqual(lines.slice(0, 2), ["Witch casts Blight", "Guard 2 catches fire"]);
      assert.deepEqual(lines.filter((text) => text.includes("Guard 1")), []);
    },
  },

  silent: {
    async "a silent action explains its own first line, and an Expect that holds explains none"(page) {
      assert.match(await why(page, "A swings"), /^chose attack \(characters\.A[^\n]*$/);
      assert.match(await why(page, "B swings"), /^chose attack \(characters\.B[^\n]*$/);
      assert.equal(await why(page, "B takes"), "damage = 1d1[1] = 1");
      assert.deepEqual((await page.locator("#log pre").allTextContents()).filter((text) => text.includes("expected")), []);
    },

    async "the turn order of a silent round goes to the heading before it"(page) {
      assert.equal(await why(page, "The battle begins"), "A: initiative = speed[2] = 2\nB: initiative = speed[1] = 1");
    },

    async "following a character keeps each line that tells of a silent action against it"(page) {
      await page.selectOption("#filter", { label: "B" });
      const lines = await texts(page.locator("#log li:not(.heading):visible .line"));
      assert.deepEqual(lines.slice(0, 4), ["A swings", "B takes 1", "A swings again", "B takes 1"]);
    },
  },

  crowd: {
    async "those without a card count in the chart"(page) {
      // The twelve with cards fall first, and 8 of 20 are left.
      const [[full], [team]] = [(await heights(page, 0))[0], await heights(page, 1)];
      const none = await page.locator('.drawing.wide [data-mark="trace"] polyline').last().evaluate((line) => [...line.points].at(-1).y);
      assert(Math.abs((none - team.at(-1)) / (none - full) - 0.4) < 0.01);
    },
  },

  summons: {
    async "the fallen make way for newcomers"(page) {
      await page.keyboard.press("End");
      const shown = await cards(page);
      assert(shown.includes("Caller") && shown.includes("Imp 20") && !shown.includes("Imp 1"), shown.join());
    },
  },

  sim: {
    async "its battles open from the page"(page) {
      for (const [title, winner] of [["A typical battle", "party"], ["The closest", "\\w+"], ["An upset", "dungeon"]]) {
        await page.getByRole("button", { name: title }).click();
        const number = (await page.locator(`dt:text("${title}") + dd code`).innerText()).split(" ").at(-1);
        assert.match(await page.innerText("dialog h2"), new RegExp(`^Battle ${number}: Victory for ${winner} `));
        await page.keyboard.press("ArrowRight");
        await page.click("#next");
        await page.keyboard.press("ArrowRight");
        assert.match(await page.innerText("#position"), /^Step 3 of/);
        await page.keyboard.press("End");
        assert.match((await texts(page.locator(".line", { hasText: "Victory for" }))).at(-1), new RegExp(winner));
        assert(await page.locator("dialog").evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
        await page.click("#play");
        await (winner === "party" ? page.keyboard.press("Escape") : page.click("#close"));
        assert(!(await page.isVisible("#log")));
        await page.setViewportSize({ width: 375, height: 700 });
      }
    },

    async "characters show their team"(page) {
      for (const [who, team] of [["Isolde", "party"], ["Troll", "dungeon"]]) {
        for (const title of ["Damage by character", "Death rates"]) {
          const bar = section(page, title).locator(".bar", { hasText: who });
          assert.deepEqual(await texts(bar.locator(".label")), [`${who} ${team}`]);
          assert.equal(await fill(bar), await fill(section(page, "Who wins").locator(".bar", { hasText: team })));
        }
      }
    },
  },

  "sim-fault": {
    async "a battle that cannot be replayed leaves the result and the command"(page) {
      assert.match(await section(page, "Battles to watch").innerText(), /stops at an error[^]*--battle 0/);
      assert.equal(await page.locator(".watch").count(), 0);
    },
  },

  "compare-set": {
    async "the change stands with the headline"(page) {
      assert.deepEqual(await texts(page.locator("header .edit")), [
        "characters.B.stats.power 0 → 3",
        "classes.Other.stats.max_health not set → 12",
      ]);
    },
  },

  "compare-spawn": {
    async "a character that is spawned goes by its name"(page) {
      assert.deepEqual(await texts(page.locator("header .edit")), ["characters.Troll.level 3 → 5"]);
    },
  },

  "compare-files": {
    async "so does the difference between two files"(page) {
      assert.match(await page.innerText("header"), /the first, duel\.ron, to the second, harder\.ron/);
      assert.deepEqual(await texts(page.locator("header .edit")), ['attack.0.amount "1d4 + power" → "1d6 + power"']);
    },
  },

  "sweep-numbers": {
    async "the closest value is marked"(page) {
      assert.match(await page.innerText(".figures"), /rules\.stats\.max_health\s+6\s/);
      assert.deepEqual(await texts(page.locator("tbody tr", { hasText: "closest" }).locator("th")), ["6"]);
      const place = (circle) => circle.evaluate((circle) => [circle.cx.baseVal.value, circle.cy.baseVal.value]);
      const [ring, dots] = ["rings", "dots"].map((kind) => page.locator(`.wide [data-mark="${kind}"] circle`));
      assert.deepEqual(await place(ring), await place(dots.nth(2)));
    },
  },

  "sweep-names": {
    async "names get bars, and no line between them"(page) {
      assert.deepEqual(await texts(page.locator(".bar .label")), ["Giant", "Knight closest", "Rat"]);
      // Their health is 100, 10 and 1, on an axis up to 100.
      assert.deepEqual(await page.locator(".fill").evaluateAll((all) => all.map((fill) => fill.style.width)), ["100%", "10%", "1%"]);
      assert.equal(await page.locator("svg").count(), 0);
    },
  },

  "sweep-wide": {
    async "no cell shows through the pinned labels on a phone"(page) {
      await page.setViewportSize({ width: 375, height: 700 });
      const [map, label] = [page.locator(".scrolls:has(.heat)"), page.locator(".heat tbody th").first()];
      const pictures = [];
      for (const distance of [40, 65, 90]) {
        await map.evaluate((map, distance) => map.scrollTo(distance, 0), distance);
        assert.equal(await map.evaluate((map) => map.scrollLeft), distance);
        const clip = { ...(await map.boundingBox()), width: Math.floor((await label.boundingBox()).width) - 1 };
        pictures.push(await page.screenshot({ clip }));
      }
      assert(pictures.every((picture) => picture.equals(pictures[0])));
    },
  },

  matchups: {
    async "pairs tied at 100% are told apart"(page) {
      // Each deals 1 a turn. The winner is hit as often as the loser has health, or once less if it goes first.
      assert.deepEqual(await texts(section(page, "One-sided pairs").locator(".label, .value")), [
        "Giant over Rat", "keeps 99.5% in 1.0 rounds",
        "Knight over Rat", "keeps 95.0% in 1.0 rounds",
        "Giant over Knight", "keeps 90.5% in 10.0 rounds",
      ]);
      assert.match(await page.locator(".heat tbody tr").nth(1).locator("td").last().innerText(), /^100%[^]*keeps 95%$/);
    },

    async "intervals can be read without a mouse"(page) {
      // Wilson's lower bound for 20 of 20 is 20 / (20 + 1.96²).
      assert.match(await page.locator(".heat tbody td").nth(1).innerText(), /83\.9–100(\.0)?%/);
    },
  },
};
