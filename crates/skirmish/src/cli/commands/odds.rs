//! `skirmish odds`

use clap::Args;
use skirmish_lab::SimOptions;
use skirmish_report::html::OddsWithSample;

use crate::cli::args::{Input, Seed};
use crate::cli::destination;
use crate::cli::failure::{Ended, Verdict};
use crate::cli::players::Casting;
use crate::cli::session::{Outputs, Session, Threads, Work};

/// The battles behind a page's breakdowns, which are sampled.
const PAGE_BATTLES: u64 = 10_000;

/// Work out the exact probability of each outcome
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish odds duel.ron\n  skirmish odds duel.ron --set characters.B.stats.max_health=130 --format json\n  \
    skirmish odds duel.ron --play A=best"
)]
pub(crate) struct Odds {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    casting: Casting,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
}

impl Odds {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let (scenario, limit) = (self.casting.apply(&self.input.load(&session.engine)?)?, self.casting.limit);
        let delivery = self.outputs.claim(&[&scenario])?;
        let odds =
            session.in_lab(self.threads, Work::whole("states"), |lab| lab.odds(&scenario, limit.get()))?;
        let mut page = None;
        if delivery.page.is_some() {
            let options =
                SimOptions { seed: self.seed.of(&scenario), battles: PAGE_BATTLES, ..SimOptions::default() };
            let sim = session
                .in_lab(self.threads, Work::whole("battles"), |lab| limit.on(lab).sim(&scenario, &options))?
                .report();
            let provenance = session.provenance(&[&scenario], Some(options.seed));
            page = delivery.page(&OddsWithSample(&odds, &sim), &provenance);
        }
        let verdict = Verdict::passed(odds.expect_failure_rate == 0.0);
        destination::deliver_text(page, &delivery.format.render(&odds), verdict)
    }
}
