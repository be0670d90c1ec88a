//! Which members of a team stand: a bit for each, and running totals for each 64.
//!
//! A total for every member would be simpler, but in a large battle it would not stay in the cache.

use smallvec::SmallVec;

use super::counts::Counts;

/// For each byte, the place of each of its bits that are set, in order.
static PLACES: [[u8; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (byte, place) = (entry / 8, entry % 8);
        if byte >> place & 1 == 1 {
            places[byte][(byte & ((1 << place) - 1)).count_ones() as usize] = place as u8;
        }
        entry += 1;
    }
    places
};

#[derive(Debug, Default)]
pub(super) struct Standing {
    bits: SmallVec<[u64; 2]>,
    counts: Counts,
}

impl Standing {
    #[inline]
    pub(super) fn total(&self) -> u32 {
        self.counts.total()
    }

    pub(super) fn make_room(&mut self, members: usize) {
        while self.bits.len() * 64 < members {
            self.bits.push(0);
            self.counts.grow();
        }
    }

    /// Has a member rise, for a `change` of 1, or fall, for -1.
    #[inline]
    pub(super) fn change(&mut self, member: usize, change: i32) {
        self.bits[member / 64] ^= 1 << (member % 64);
        self.counts.add(member / 64, change);
    }

    /// The member numbered `rank` among those who stand.
    #[inline]
    pub(super) fn find(&self, rank: u32) -> usize {
        let (word, rank) = self.counts.find(rank);
        word * 64 + place_of(self.bits[word], rank.into())
    }
}

/// The place of the set bit numbered `rank`, found without a branch.
#[inline]
fn place_of(bits: u64, rank: u64) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    let in_pairs = bits - ((bits >> 1) & (ONES * 0x55));
    let in_fours = (in_pairs & (ONES * 0x33)) + ((in_pairs >> 2) & (ONES * 0x33));
    // Each byte gets the number of set bits up to its own end.
    let totals = ((in_fours + (in_fours >> 4)) & (ONES * 0x0F)).wrapping_mul(ONES);
    let passed = ((ONES * (0x80 + rank) - totals) >> 7) & ONES;
    let start = 8 * (passed.wrapping_mul(ONES) >> 56);
    let within = rank - (((totals << 8) >> start) & 0xFF);
    start as usize + usize::from(PLACES[usize::from((bits >> start) as u8)][within as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finding_a_rank_agrees_with_counting_along() {
        let (mut standing, falls) = (Standing::default(), |member: &usize| member * member % 7 < 2);
        standing.make_room(300);
        (0..300).for_each(|member| standing.change(member, 1));
        (0..300).filter(falls).for_each(|member| standing.change(member, -1));
        assert!(
            (0..standing.total())
                .map(|rank| standing.find(rank))
                .eq((0..300).filter(|member| !falls(member)))
        );
    }
}
