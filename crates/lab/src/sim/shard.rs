//! One part of a `sim` that is split over machines, and putting the parts together.

use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;

use super::{Sample, SimOptions};
use crate::fingerprint::fingerprint;
use crate::{Lab, LabError};

const VERSION: u32 = 1;

/// The result of `sim --shard`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    version: u32,
    /// Which part it is, from 1, and of how many.
    shard: u64,
    shards: u64,
    /// The battles of all parts together.
    battles: u64,
    /// The release that ran it. Another might have corrected a result.
    skirmish: String,
    /// A hash of the scenario and its rules.
    scenario: String,
    sample: Sample,
}

impl Lab<'_> {
    /// Runs part `shard`, from 1, of `shards`.
    pub fn shard(
        &self,
        scenario: &Scenario,
        options: &SimOptions,
        shard: u64,
        shards: u64,
    ) -> Result<Shard, LabError> {
        let own = Shard::battles_of(options.battles, shard, shards);
        let scenario = &self.practised(scenario)?;
        let sample = self.sample(&self.players_of(scenario)?, scenario, options, own)?;
        let (skirmish, scenario) =
            (env!("CARGO_PKG_VERSION").into(), fingerprint(&scenario.program().identity()));
        Ok(Shard { version: VERSION, shard, shards, battles: options.battles, skirmish, scenario, sample })
    }
}

impl Shard {
    /// The numbers of the battles that one part runs.
    pub fn battles_of(battles: u64, shard: u64, shards: u64) -> std::ops::Range<u64> {
        let boundary = |parts: u64| (u128::from(battles) * u128::from(parts) / u128::from(shards)) as u64;
        boundary(shard - 1)..boundary(shard)
    }

    /// Whether it was stopped before its end.
    pub fn is_partial(&self) -> bool {
        self.sample.partial
    }

    /// Reads the file called `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, LabError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let help = "give the whole output of `sim --shard I/N`; run that part again if it was cut short";
        let invalid =
            |error: serde_json::Error| LabError::new(format!("`{name}` is not a shard: {error}"), help);
        let version = serde_json::from_str::<Header>(text).map_err(invalid)?.version;
        if version > VERSION {
            return Err(LabError::too_new(name, version, VERSION));
        }
        let shard: Self = serde_json::from_str(text).map_err(invalid)?;
        let expected = (1..=shard.shards)
            .contains(&shard.shard)
            .then(|| Self::battles_of(shard.battles, shard.shard, shard.shards));
        if shard.is_partial() || expected.map(|range| range.end - range.start) != Some(shard.sample.battles())
        {
            return Err(LabError::new(format!("`{name}` does not hold all the battles of its part"), help));
        }
        Ok(shard)
    }

    /// The sample of the whole run, from all its parts, each with the name of its file.
    pub fn merge(mut parts: Vec<(String, Self)>) -> Result<Sample, LabError> {
        parts.sort_by_cached_key(|(_, part)| part.shard);
        let Some(((first_name, first), rest)) = parts.split_first() else {
            return Err(LabError::new("there is nothing to merge", "name the files of the shards"));
        };
        for (name, part) in rest {
            let differences = [
                ("scenario or rules", part.scenario != first.scenario),
                ("seed", part.sample.questions.seed != first.sample.questions.seed),
                ("number of battles", part.battles != first.battles),
                ("number of shards", part.shards != first.shards),
                ("version of skirmish", part.skirmish != first.skirmish),
                ("trained player", part.sample.questions.lineup != first.sample.questions.lineup),
                ("`--find` or `expect`", part.sample.questions != first.sample.questions),
            ];
            if let Some((what, _)) = differences.iter().find(|(_, differs)| *differs) {
                return Err(LabError::new(
                    format!("`{name}` and `{first_name}` differ in their {what}"),
                    "run every part with the same files and flags",
                ));
            }
        }
        if let Some([(a, part), (b, _)]) = parts.array_windows().find(|[a, b]| a.1.shard == b.1.shard) {
            return Err(LabError::new(
                format!("shard {} is given twice, as `{a}` and `{b}`", part.shard),
                "give each part once",
            ));
        }
        let missing = (1..=first.shards)
            .filter(|shard| parts.binary_search_by_key(shard, |(_, part)| part.shard).is_err());
        let missing: Vec<String> =
            missing.take(20).map(|shard| format!("{shard}/{}", first.shards)).collect();
        if !missing.is_empty() {
            return Err(LabError::new(
                format!("shards are missing: {}", missing.join(", ")),
                "run those parts, and merge all of them at once",
            ));
        }
        let mut sample = first.sample.clone();
        rest.iter().for_each(|(_, part)| sample.merge(&part.sample));
        Ok(sample)
    }
}
