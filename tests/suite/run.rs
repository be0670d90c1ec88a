//! `run`: the log, as text and as JSON.

use crate::support::skirmish;

#[test]
fn the_first_battle_prints_its_six_lines() {
    let expected = "\
Aragorn attacks Orc
Orc takes 16.0 damage (HP 84.0)
Orc attacks Aragorn
Aragorn takes 14.6 damage (HP 135.4)
Aragorn reached level 2!
Aragorn the Warrior (level 2): HP 170.0/170.0, mana 35/35, STR 18, INT 6, AGI 11, DEF 9
";
    assert_eq!(skirmish(&["run", "assets/scenarios/first-battle.ron"]).ok(), expected);
}
