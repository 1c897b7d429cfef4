//! The uniforms that frames have read, and what the user has made of them.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::gpu::onlooker::{self, Onlooker};
use crate::shader::inspect::{Knob, ValueLeaf};

#[derive(Default)]
pub(super) struct Controls(Mutex<ControlBoard>);

#[derive(Default)]
pub(super) struct ControlBoard {
    /// In the order of their groups, and then of the source.
    pub controls: Vec<Control>,
    /// By the address of the uniform.
    positions: HashMap<usize, usize>,
    /// The groups, the ranks and the names that this frame's new materials give their uniforms.
    introduced: HashMap<usize, (ControlGroup, usize, String)>,
    groups: usize,
    /// What uniforms that are named for the clock get.
    seconds: Option<f32>,
    /// By [`Dial::key`]. It outlives the uniforms, and the process.
    pub adjustments: Adjustments,
}

pub(super) type Adjustments = BTreeMap<String, Adjustment>;

/// The bits of `f64`s, since JSON has no infinity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Adjustment {
    /// What the program gave it. If that is edited, the edit wins.
    initial: Vec<u64>,
    value: Vec<u64>,
}

/// The user's own uniforms are in the default one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ControlGroup {
    pub number: usize,
    pub title: String,
}

pub(super) struct Control {
    pub knob: Knob,
    pub group: ControlGroup,
    /// The id of the shipped patch that it belongs to, or nothing.
    pub patch: String,
    pub dials: Vec<Dial>,
    pub driver: Driver,
    name: String,
    /// Its place among its material's uniforms.
    rank: usize,
    /// The uniform's, when the latest frame began.
    version: u64,
    is_read: bool,
}

/// Who sets a uniform.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Driver {
    User,
    Clock,
    Program,
    /// This crate does.
    Hidden,
}

/// One row of a control.
pub(super) struct Dial {
    pub label: String,
    pub leaf: ValueLeaf,
    pub initial: Vec<f64>,
    /// What finds it again in another process.
    key: String,
}

impl Controls {
    pub fn board(&self) -> MutexGuard<'_, ControlBoard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes the uniforms that `frame` reads. With `seconds`, it sets those that are named for the clock.
    pub fn watch<T>(self: &Arc<Self>, seconds: Option<f32>, frame: impl FnOnce() -> T) -> T {
        self.board().begin(seconds);
        let result = onlooker::watched(self.clone(), frame);
        self.board().end();
        result
    }
}

impl Onlooker for Controls {
    fn reads(&self, uniform: Knob) {
        let mut board = self.board();
        match board.positions.get(&uniform.address()) {
            Some(&position) => board.controls[position].is_read = true,
            None => board.add(uniform),
        }
    }

    fn meets(&self, title: &str, uniforms: Vec<(usize, String)>) {
        let mut board = self.board();
        let is_known =
            |address| board.introduced.contains_key(address) || board.positions.contains_key(address);
        if uniforms.first().is_some_and(|(address, _)| is_known(address)) {
            return;
        }
        board.groups += 1;
        let group = ControlGroup { number: board.groups, title: title.to_owned() };
        for (rank, (address, name)) in uniforms.into_iter().enumerate() {
            board.introduced.entry(address).or_insert((group.clone(), rank, name));
        }
    }
}

impl ControlBoard {
    fn begin(&mut self, seconds: Option<f32>) {
        self.seconds = seconds;
        for control in &mut self.controls {
            control.follow(seconds);
            (control.version, control.is_read) = (control.knob.version(), false);
        }
    }

    fn end(&mut self) {
        self.introduced.clear();
        for Control { knob, version, driver, .. } in &mut self.controls {
            *driver = match *driver {
                Driver::User | Driver::Program if knob.version() == *version => Driver::User,
                Driver::User if knob.is_users() => Driver::Program,
                Driver::User => Driver::Hidden,
                other => other,
            };
        }
        self.controls.sort_by_key(|control| {
            (control.group.number, control.rank, control.knob.is_users().then(|| control.knob.place()))
        });
        self.retain(|control| control.knob.is_alive());
    }

    /// Drops the controls that the latest frame had no use for, as after an edit.
    pub fn forget_unread(&mut self) {
        self.retain(|control| control.is_read);
    }

    fn retain(&mut self, stays: impl Fn(&Control) -> bool) {
        self.controls.retain(stays);
        self.positions = self.controls.iter().map(|control| control.knob.address()).zip(0..).collect();
        self.groups = self.controls.last().map_or(0, |control| control.group.number);
    }

    fn add(&mut self, knob: Knob) {
        let introduced = self.introduced.remove(&knob.address()).filter(|_| !knob.is_users());
        let (group, rank, name) =
            introduced.unwrap_or_else(|| (ControlGroup::default(), 0, knob.name().to_owned()));
        let is_time = matches!(knob.name().rsplit('.').next(), Some("time" | "seconds")) && knob.is_f32();
        let driver = match knob.place().0 {
            file if knob.is_literal() || file.starts_with(file!().trim_end_matches("controls.rs")) => {
                Driver::Hidden
            }
            _ if is_time && self.seconds.is_some() => Driver::Clock,
            _ => Driver::User,
        };
        let namesakes = self
            .controls
            .iter()
            .filter(|other| other.group.number == group.number && other.name == name)
            .count();
        let (patch, short) = name.rsplit_once('.').filter(|_| group.number > 0).unwrap_or(("", &name));
        let shown = match (short, namesakes) {
            ("", _) => format!("line {}", knob.place().1),
            (_, 0) => short.to_owned(),
            _ => format!("{short} {}", namesakes + 1),
        };
        let dials = knob.leaves().into_iter().map(|leaf| {
            let label = format!("{shown}{}", leaf.suffix);
            let dial = Dial {
                key: format!("{}/{patch}/{label}", group.number),
                label,
                initial: knob.get(&leaf),
                leaf,
            };
            let kept = self
                .adjustments
                .get(&dial.key)
                .filter(|kept| driver == Driver::User && kept.initial == bits(&dial.initial));
            if let Some(kept) = kept {
                knob.set(&dial.leaf, &Vec::from_iter(kept.value.iter().copied().map(f64::from_bits)));
            }
            dial
        });
        let (dials, patch) = (dials.collect(), patch.to_owned());
        let control =
            Control { version: knob.version(), knob, group, patch, dials, driver, name, rank, is_read: true };
        control.follow(self.seconds);
        self.positions.insert(control.knob.address(), self.controls.len());
        self.controls.push(control);
    }

    /// Changes whenever one of the uniforms is set, by anyone.
    pub fn version(&self) -> u64 {
        self.controls.iter().map(|control| control.knob.version()).sum()
    }

    pub fn follows_the_clock(&self) -> bool {
        self.controls.iter().any(|control| control.driver == Driver::Clock)
    }
}

impl Control {
    fn follow(&self, seconds: Option<f32>) {
        if let (Driver::Clock, Some(seconds), [dial]) = (self.driver, seconds, &self.dials[..]) {
            self.knob.set(&dial.leaf, &[seconds.into()]);
        }
    }

    pub fn adjust(&self, dial: &Dial, value: &[f64], adjustments: &mut Adjustments) {
        self.knob.set(&dial.leaf, value);
        adjustments.insert(dial.key.clone(), Adjustment { initial: bits(&dial.initial), value: bits(value) });
    }
}

fn bits(numbers: &[f64]) -> Vec<u64> {
    numbers.iter().copied().map(f64::to_bits).collect()
}
