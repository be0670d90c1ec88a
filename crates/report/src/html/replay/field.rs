//! The replay's map: where each token is at each step, and the walk, range and area that go with a line.
//!
//! All geometry is worked out here, so that `field.js` only moves what it is given.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexSet;
use maud::{Markup, html};
use serde::Serialize;
use skirmish_engine::{Event, EventKind};
use skirmish_lab::Layout;
use skirmish_rules::Scenario;
use skirmish_rules::program::{BattleMap, Figure, Grid, Square};

use super::cast::Cast;
use super::lines::parties;
use crate::board::Board;
use crate::document::Color;
use crate::html::frame::name;
use crate::html::map::{Backdrop, Plane, brief, spaced};
use crate::words::count;

const MAX_TOKENS: usize = 400;
/// Of all its maps together.
const MAX_SQUARES: usize = 2 * 256 * 256;
const MAX_MAPS: usize = 40;
const MAX_SKETCHES: usize = 10_000;
const MAX_SHAPE_BYTES: usize = 600_000;
/// A range that reaches further is not shaded, since sight would have to be traced to every square.
const MAX_RANGE: u32 = 32;
/// About what JSON takes for a token's state, and for a point.
const TOKEN_BYTES: usize = 32;
const POINT_BYTES: usize = 14;

type Point = [f64; 2];

/// What a step does to the map.
#[derive(Debug, Default, Serialize)]
pub(super) struct Scene {
    /// The map that it changes to: `Some(None)` is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<Option<usize>>,
    /// The tokens that change; `None` takes one away.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    tokens: BTreeMap<usize, Option<Spot>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sketch: Option<usize>,
}

/// A token's place, and its share of health, which is below 0 if it has fallen.
type Spot = [f64; 3];

/// What is drawn for an action or a walk, and for all that follows from it.
#[derive(Debug, Default, Serialize)]
struct Sketch {
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<usize>,
    /// The squares of a walk, from where it began.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walk: Vec<Point>,
    /// How many steps of that walk an earlier line has shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumes: Option<usize>,
    /// The sketch of the walk that this action interrupts.
    #[serde(skip_serializing_if = "Option::is_none")]
    during: Option<usize>,
    /// From the actor to its target.
    #[serde(skip_serializing_if = "Option::is_none")]
    aim: Option<[Point; 2]>,
    /// `range` and `area` are indices into the shapes.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<usize>,
}

#[derive(Debug)]
struct Token {
    who: Arc<str>,
    mark: String,
    health: f64,
    shown: Option<Spot>,
}

#[derive(Debug)]
pub(super) struct Field {
    board: Board,
    /// The look of each of the scenario's maps that there is room for.
    layouts: Vec<(Arc<BattleMap>, Layout)>,
    current: Option<usize>,
    /// By the number of the piece.
    tokens: Vec<Token>,
    sketches: Vec<Sketch>,
    /// The sketch of each event of the current turn that has one.
    sketch_of: BTreeMap<u64, usize>,
    /// The sketch of a walk whose line is still to come.
    unfinished: Option<usize>,
    /// The sketch of a walk that has yet to end.
    under_way: Option<usize>,
    shapes: IndexSet<String>,
    /// The shape of a range, by where it is from and how far it goes, on the current map.
    ranges: HashMap<[[u32; 2]; 2], Option<usize>>,
    shape_bytes: usize,
    /// What no step has taken yet.
    pending: Scene,
    without_token: u64,
    maps_left_out: bool,
    sketches_left_out: bool,
}

impl Field {
    /// `None` for a scenario without maps.
    pub(super) fn new(scenario: &Scenario) -> Option<Self> {
        let (program, mut squares) = (scenario.program(), 0);
        let fitting = program.script.maps.iter().take(MAX_MAPS).take_while(|map| {
            squares += map.size().iter().product::<u32>() as usize;
            squares <= MAX_SQUARES
        });
        let layouts = Vec::from_iter(fitting.map(|map| (map.clone(), Layout::new(map, program))));
        (!layouts.is_empty()).then(|| Self {
            board: Board::new(program),
            layouts,
            current: None,
            tokens: Vec::new(),
            sketches: Vec::new(),
            sketch_of: BTreeMap::new(),
            unfinished: None,
            under_way: None,
            shapes: IndexSet::new(),
            ranges: HashMap::new(),
            shape_bytes: 0,
            pending: Scene::default(),
            without_token: 0,
            maps_left_out: false,
            sketches_left_out: false,
        })
    }

    /// Takes the next event, and returns about how much of the page it adds. Only one that is `shown` gets a sketch.
    pub(super) fn push(&mut self, event: &Event, shown: bool) -> usize {
        let bytes = if shown { self.sketch(event) } else { 0 };
        let pending = self.pending.tokens.len();
        let [who, other] = parties(&event.kind);
        let numbers = [who, other].map(|who| self.number_of(who?));
        self.board.push(event);
        match &event.kind {
            EventKind::Map { .. } => {
                let is_current =
                    |map| self.board.map.as_ref().is_some_and(|current| Arc::ptr_eq(current, map));
                self.current = self.layouts.iter().position(|(map, _)| is_current(map));
                self.maps_left_out |= self.current.is_none() && self.board.map.is_some();
                self.pending.map = Some(self.current);
                self.ranges.clear();
                (0..self.tokens.len()).for_each(|number| self.show(number, None));
            }
            // Characters who fell in the last fight make way.
            EventKind::FightStart { .. } => {
                for number in 0..self.tokens.len() {
                    self.show(number, self.tokens[number].shown.filter(|[.., health]| *health >= 0.0));
                }
            }
            EventKind::Enter { who, .. } if self.tokens.len() < MAX_TOKENS => {
                let mark = self.board.pieces[who].mark.clone();
                self.tokens.push(Token { who: who.clone(), mark, health: 1.0, shown: None });
            }
            EventKind::Enter { .. } => self.without_token += 1,
            _ => {}
        }
        // A character who enters has a piece only after the event, and a character who leaves only before it.
        let subject = who.and_then(|who| self.number_of(who)).or(numbers[0]);
        if let Some((number, (_, [now, max]))) =
            subject.zip(event.vitals.as_ref().and_then(|it| it.pools.first()))
        {
            self.tokens[number].health = if *max > 0.0 { brief((now / max).clamp(0.01, 1.0)) } else { 1.0 };
        }
        [subject, numbers[1]].into_iter().flatten().for_each(|number| self.refresh(number));
        bytes + TOKEN_BYTES * (self.pending.tokens.len() - pending)
    }

    /// Hands what has changed to a step: that of the `line` of an event, or else the last one.
    pub(super) fn settle(&mut self, scene: &mut Scene, line: Option<&Event>) {
        if let Some(event) = line {
            (scene.sketch, self.unfinished) = (self.sketch_of.get(&event.id).copied(), None);
        } else if self.unfinished.is_some() {
            // A walk without a line shows with the next one, and not with what came before it.
            return;
        }
        scene.map = self.pending.map.take().or(scene.map);
        scene.tokens.extend(std::mem::take(&mut self.pending.tokens));
    }

    /// The letters on the token of whoever has a card.
    pub(super) fn mark_of(&self, card: usize, cast: &Cast) -> Option<&str> {
        Some(&self.tokens.iter().find(|token| cast.card_of(&token.who) == Some(card))?.mark)
    }

    fn number_of(&self, who: &str) -> Option<usize> {
        Some(self.board.pieces.get(who)?.number).filter(|number| *number < self.tokens.len())
    }

    fn plane(&self) -> Plane {
        Plane { hex: self.board.map.as_ref().is_some_and(|map| map.grid == Grid::Hex) }
    }

    fn centre_of(&self, who: &str) -> Option<Point> {
        Some(self.plane().centre(self.board.pieces.get(who)?.at?))
    }

    fn refresh(&mut self, number: usize) {
        let token = &self.tokens[number];
        let piece = self.board.pieces.get(&token.who).filter(|piece| piece.stands || token.shown.is_some());
        let spot = piece.zip(self.centre_of(&token.who));
        self.show(number, spot.map(|(piece, [x, y])| [x, y, if piece.stands { token.health } else { -1.0 }]));
    }

    fn show(&mut self, number: usize, spot: Option<Spot>) {
        if std::mem::replace(&mut self.tokens[number].shown, spot) != spot {
            self.pending.tokens.insert(number, spot);
        }
    }

    /// Notes what to draw for an event, before the board has heard of it. Returns about how much of the page that takes.
    fn sketch(&mut self, event: &Event) -> usize {
        use EventKind::*;
        let mut sketch = event.cause.and_then(|cause| self.sketch_of.get(&cause)).copied();
        // Triggers on a step follow from the walk's own cause, but are drawn with the walk.
        sketch = self.under_way.max(sketch);
        let mut points = 0;
        match &event.kind {
            _ if self.current.is_none() => return 0,
            Turn { .. } | Round { .. } | FightStart { .. } | FightEnd { .. } => {
                self.sketch_of.clear();
                (sketch, self.unfinished, self.under_way) = (None, None, None);
            }
            _ if self.sketches.len() == MAX_SKETCHES => self.sketches_left_out = true,
            Attack { who, target, .. } | Cast { who, target, .. } | Use { who, target, .. } => {
                (sketch, points) = (Some(self.aim(who, target.as_deref())), 3);
            }
            React { who, subject, .. } if who != subject => {
                (sketch, points) = (Some(self.aim(who, Some(subject))), 3)
            }
            Reach { who, range, area, .. } => {
                let (range, area) = (range.and_then(|range| self.range(who, range)), self.shape(area));
                if let Some(sketch) = sketch {
                    (self.sketches[sketch].range, self.sketches[sketch].area) = (range, area);
                }
            }
            Walk { who, path, source, next, .. } => {
                let (token, plane) = (self.number_of(who), self.plane());
                let is_own = |it: &usize| source.is_none() && self.sketches[*it].token == token;
                let earlier = self.under_way.filter(is_own);
                let index = self.unfinished.filter(is_own).unwrap_or_else(|| {
                    let walk = earlier.map(|it| self.sketches[it].walk.clone());
                    let resumes = walk.as_ref().map(|walk| walk.len().saturating_sub(1));
                    let walk = walk.unwrap_or_else(|| self.centre_of(who).into_iter().collect());
                    points = walk.len();
                    self.sketches.push(Sketch { token, walk, resumes, ..Sketch::default() });
                    self.sketches.len() - 1
                });
                self.sketches[index].walk.extend(path.iter().map(|at| plane.centre(*at)));
                self.unfinished = event.text.trim().is_empty().then_some(index);
                if next.is_some() || earlier.is_some() {
                    self.under_way = next.map(|_| index);
                }
                (sketch, points) = (Some(index), points + 1 + path.len());
            }
            _ => {}
        }
        self.sketch_of.extend(sketch.map(|sketch| (event.id, sketch)));
        if self.sketch_of.len() > MAX_SKETCHES {
            self.sketch_of.pop_first();
        }
        points * POINT_BYTES
    }

    /// Adds a sketch with an arrow from one character to another, and returns its index.
    fn aim(&mut self, who: &str, target: Option<&str>) -> usize {
        let target = target.filter(|target| *target != who).and_then(|target| self.centre_of(target));
        let aim = self.centre_of(who).zip(target).map(<[Point; 2]>::from);
        self.sketches.push(Sketch {
            token: self.number_of(who),
            aim,
            during: self.under_way,
            ..Sketch::default()
        });
        self.sketches.len() - 1
    }

    /// The shape of the squares that are in range and in sight.
    fn range(&mut self, who: &str, [min, max]: [u32; 2]) -> Option<usize> {
        let (map, at) = (self.board.map.clone()?, self.board.pieces.get(who)?.at?);
        if let Some(known) = self.ranges.get(&[at, [min, max]]) {
            return *known;
        }
        let is_vast = max > MAX_RANGE && map.size().iter().product::<u32>() > (2 * MAX_RANGE + 1).pow(2);
        if is_vast || self.shape_bytes > MAX_SHAPE_BYTES {
            self.sketches_left_out = true;
            return None;
        }
        let from = Square::new(at[0] as u8, at[1] as u8);
        let is_covered =
            |square: &Square| map.is_open(*square) && map.covers(Figure::Ring { min, max }, from, *square);
        let shape = self.shape(&Vec::from_iter(map.around(from, max).filter(is_covered).map(Square::xy)));
        self.ranges.insert([at, [min, max]], shape);
        shape
    }

    fn shape(&mut self, squares: &[[u32; 2]]) -> Option<usize> {
        if squares.is_empty() || self.shape_bytes > MAX_SHAPE_BYTES {
            self.sketches_left_out |= !squares.is_empty();
            return None;
        }
        let (index, is_new) = self.shapes.insert_full(self.plane().outline(squares));
        self.shape_bytes += if is_new { self.shapes[index].len() } else { 0 };
        Some(index)
    }

    pub(super) fn omissions(&self) -> Markup {
        html! {
            @if self.without_token > 0 {
                p.left-out { "Left out: the tokens of " (count(self.without_token, "character")) "." }
            }
            @if self.maps_left_out { p.left-out { "Left out: the maps of later fights." } }
            @if self.sketches_left_out { p.left-out { "Left out: some ranges and areas, for their size or their number." } }
        }
    }

    /// The maps, of which the script shows one at a time, and what it puts on them.
    pub(super) fn render<'a>(&self, scenes: impl Iterator<Item = &'a Scene>, cast: &Cast) -> Markup {
        let data = (Vec::from_iter(scenes), &self.sketches, Vec::from_iter(&self.shapes));
        let data = serde_json::to_string(&data).expect("numbers are valid keys");
        let backdrops = self
            .layouts
            .iter()
            .zip(0..)
            .map(|((_, layout), index)| Backdrop { layout, id: format!("map-{index}") });
        let backdrops = Vec::from_iter(backdrops);
        let [has_range, has_area] = [|it: &Sketch| it.range.is_some(), |it: &Sketch| it.area.is_some()]
            .map(|has: fn(&Sketch) -> bool| self.sketches.iter().any(has));
        html! {
            figure #field .map hidden data-scenes=(data) {
                svg role="img" aria-label="The map" {
                    marker #arrow viewBox="0 0 4 4" refX="3" refY="2" orient="auto" { path d="M0 0l4 2-4 2z" {} }
                    @for backdrop in &backdrops {
                        g.backdrop data-bounds=(spaced(backdrop.bounds())) data-size=(spaced(backdrop.size().map(f64::from)))
                            data-rows=(spaced(backdrop.plane().rows())) data-lattice=[backdrop.plane().lattice()] { (backdrop.render()) }
                    }
                    g #shapes { path #range {} path #area {} }
                    polyline #walk {}
                    polyline.aim {}
                    g #tokens {
                        @for token in &self.tokens {
                            g.token data-card=[cast.card_of(&token.who)] style=(cast.team_of(&token.who).map_or(Color::Muted, Color::Series).style()) {
                                title { (name(&token.who)) }
                                g { circle.body r="40" {} circle.health r="40" pathLength="100" {} text { (token.mark) } path d="M-20-20l40 40m0-40l-40 40" {} }
                            }
                        }
                    }
                    // An arrow passes under the tokens on its way, and only its head is over them.
                    polyline.aim.head marker-end="url(#arrow)" {}
                    g #edges .rulers {}
                }
                figcaption.map-key {
                    @for backdrop in &backdrops { span.grounds { (backdrop.key()) } }
                    @if has_range { span { span.swatch.range {} "range" } }
                    @if has_area { span { span.swatch.area {} "area" } }
                    button #zoom type="button" aria-pressed="false" { "Whole map" }
                }
            }
        }
    }
}
