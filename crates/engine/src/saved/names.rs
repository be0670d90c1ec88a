//! Ids to the names and numbers that a saved battle has for them, and back.

use skirmish_rules::program::{CharacterId, FeatureKind, GrantId, Id, PARAMS, ProfileId, Program};

use super::format::{RestoreError, SaveError, SavedGrant, SavedProfile};
use crate::extend::ComponentKind;

pub(super) type Checked<T> = Result<T, RestoreError>;

pub(super) fn need<T>(found: Option<T>, what: &str) -> Checked<T> {
    found.ok_or_else(|| RestoreError::Invalid(format!("its {what} does not fit its scenario")))
}

impl ComponentKind {
    /// A copy as RON, provided that it reads back the same.
    pub(crate) fn save(&self, copy: &skirmish_rules::Payload) -> Result<String, SaveError> {
        (self.write)(copy).map_err(|cause| SaveError::Component { name: self.name.clone(), cause })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub(super) program: &'a Program,
    /// How many characters the battle has.
    pub(super) count: usize,
}

impl Names<'_> {
    pub(super) fn who(self, index: usize) -> Checked<CharacterId> {
        need((index < self.count).then(|| CharacterId::new(index)), "character number")
    }

    pub(super) fn save_grant(self, id: GrantId) -> SavedGrant {
        let (rules, grant) = (&self.program.rules, &self.program.rules.grants[id]);
        let own_name = grant.renamed.then(|| rules.label(id).to_string());
        (rules.label(grant.feature.into()).to_string(), own_name, grant.locals[PARAMS..].to_vec())
    }

    pub(super) fn grant(self, kind: FeatureKind, saved: &SavedGrant) -> Checked<GrantId> {
        let (grants, feature) = (&self.program.rules.grants, self.program.feature(kind, &saved.0));
        let is_it = |id: &GrantId| Some(grants[*id].feature) == feature && self.save_grant(*id) == *saved;
        need(grants.ids().find(is_it), kind.noun())
    }

    pub(super) fn save_profile(self, id: ProfileId) -> SavedProfile {
        let (script, profile) = (&self.program.script, &self.program.script.profiles[id]);
        let first = || script.cast.iter().find(|member| member.profile == id).map(|member| &member.name);
        let name = profile.summon.as_ref().map(|summon| &summon.name).or_else(first);
        let class = self.program.class_name(profile.class).to_string();
        (name.map(ToString::to_string).unwrap_or_default(), class, profile.level)
    }

    /// The profile of a summon, or unless `of_summon`, of one of the scenario's characters if there is such a one.
    pub(super) fn profile(self, saved: &SavedProfile, of_summon: bool) -> Checked<ProfileId> {
        let script = &self.program.script;
        let named = script.cast.iter().filter(|it| !of_summon && *it.name == saved.0).map(|it| it.profile);
        let summons = script.profiles.ids().filter(|id| script.profiles[*id].summon.is_some());
        need(named.chain(summons).find(|id| self.save_profile(*id) == *saved), "summon")
    }
}
