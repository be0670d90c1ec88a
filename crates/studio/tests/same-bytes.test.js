// The studio gives the command line's JSON, byte for byte. With FULL_PRACTICE set, trained players practise as long as
// they do by default, and play on maps too, which takes a quarter of an hour.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, Studio, scratch, skirmish } from "./support.js";

const browser = await launch();
after(() => browser.close());
const studio = await Studio.open(await browser.newContext());
const json = async () => readFileSync(await studio.download("Save as JSON"), "utf8");

const templates = [...skirmish(scratch, "new", "--help").matchAll(/^ +- ([\w-]+):/gm)].map(([, name]) => name);
assert(templates.length >= 8);

for (const template of templates) {
  test(`sim of ${template}, with tactics and with a trained player`, async () => {
    const folder = join(scratch, template);
    skirmish(scratch, "new", template, "--template", template);
    await studio.template(template);
    const expected = skirmish(folder, "sim", "battle.ron", "--format", "json");
    assert.equal(await json(), expected);
    if (!process.env.FULL_PRACTICE && /^ *map:/m.test(readFileSync(join(folder, "battle.ron"), "utf8"))) return;

    const player = process.env.FULL_PRACTICE ? "trained" : "trained:2000";
    const play = `Scenario(play: ${JSON.stringify({ [Object.keys(JSON.parse(expected).teams)[0]]: player })},`;
    const text = readFileSync(join(folder, "battle.ron"), "utf8")
      .replace(/^ *play: .*\n/m, "")
      .replace(/^Scenario\(/m, play);
    writeFileSync(join(folder, "battle.ron"), text);
    await studio.changing(() => studio.retype("battle.ron", text));
    assert.equal(await json(), skirmish(folder, "sim", "battle.ron", "--format", "json"));
  });
}

test("odds, and a sim on all cores", async () => {
  const folder = join(scratch, "duel");
  skirmish(scratch, "new", "duel");
  const text = `Scenario(rules: "rules.ron", characters: [(name: "A", class: "Witch"), (name: "B", class: "Bandit")])`;
  writeFileSync(join(folder, "battle.ron"), text);
  await studio.template("starter");
  await studio.changing(() => studio.retype("battle.ron", text));
  await studio.changing(() => studio.field("Battles").selectOption("100000"));
  assert.equal(await json(), skirmish(folder, "sim", "battle.ron", "-n", "100000", "--format", "json"));
  await studio.tab("Exact odds");
  await studio.button("Work out the exact odds").click();
  assert.equal(await json(), skirmish(folder, "odds", "battle.ron", "--format", "json"));
  assert.deepEqual(studio.problems, []);
});
