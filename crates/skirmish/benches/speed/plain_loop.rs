//! The reference duel as a plain loop: the speed that an engine with rules as data is measured against.

use std::hint::black_box;

struct Fighter {
    health: i32,
    attack_bonus: i32,
    armor_class: i32,
    dice: i32,
    sides: u64,
    bonus: i32,
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    fn roll(&mut self, sides: u64) -> i32 {
        (((self.next() >> 32) * sides) >> 32) as i32 + 1
    }
}

/// Runs the battles, and returns A's wins and the actions.
pub(crate) fn duels(battles: u64) -> (u64, u64) {
    let fighters = black_box([
        Fighter { health: 150, attack_bonus: 6, armor_class: 15, dice: 1, sides: 8, bonus: 4 },
        Fighter { health: 120, attack_bonus: 7, armor_class: 14, dice: 2, sides: 6, bonus: 3 },
    ]);
    let (mut wins, mut actions) = (0u64, 0u64);
    for battle in 0..battles {
        let mut dice = Dice(Dice(battle).next());
        let mut health = [fighters[0].health, fighters[1].health];
        let mut turn = 0;
        loop {
            actions += 1;
            let (me, other) = (&fighters[turn], 1 - turn);
            let d20 = dice.roll(20);
            if d20 == 20 || (d20 > 1 && d20 + me.attack_bonus >= fighters[other].armor_class) {
                let count = if d20 == 20 { 2 * me.dice } else { me.dice };
                health[other] -= me.bonus + (0..count).map(|_| dice.roll(me.sides)).sum::<i32>();
                if health[other] <= 0 {
                    wins += u64::from(turn == 0);
                    break;
                }
            }
            turn = other;
        }
    }
    (wins, actions)
}
