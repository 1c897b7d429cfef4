//! Reads and writes, and the memory that invocations share.

use std::collections::HashMap;
use std::ops::Range;

use tsl_runtime::__private::graph::{AtomicOp, Op, Type};

use super::{Construct, Flow, Jump, Machine};
use crate::arithmetic::{Data, Word, apply};
use crate::ast::*;
use crate::texels::{Fetch, Usage};

pub struct Shared {
    memories: Vec<(Local, Range<usize>)>,
    /// What the cells held at the start of each phase that is over. A barrier ends one.
    past: Vec<Vec<Word>>,
    /// What they held at the start of this one, and hold now.
    start: Vec<Word>,
    now: Vec<Word>,
    /// Who has touched each cell since its last barrier, and how.
    touches: HashMap<usize, Vec<(usize, Access)>>,
    /// The cells of each header and of its tail.
    headed: Vec<(Range<usize>, Construct)>,
    /// What each invocation has brought to the operation of a subgroup that ends a phase, by phase and lane.
    pub offered: HashMap<(usize, usize), Data>,
}

/// Invocations may touch one cell between two barriers if all do so in one way, and not by writing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
    /// An atomic operation whose order does not matter, with the value from before unused.
    Update(AtomicOp),
}

impl Shared {
    pub fn new(memories: &[Memory]) -> Self {
        let mut words = Vec::new();
        let place = |memory: &Memory| {
            words.extend(memory.words.iter().copied().map(Some));
            (memory.handle, words.len() - memory.words.len()..words.len())
        };
        let placed = Vec::from_iter(memories.iter().map(place));
        let parts = |at: usize| {
            [(placed[at].1.clone(), Construct::Header), (placed[at + 1].1.clone(), Construct::Tail)]
        };
        let headed = (0..memories.len()).filter(|&at| memories[at].is_header).flat_map(parts).collect();
        let (past, touches, offered) = Default::default();
        Self { memories: placed, past, start: words.clone(), now: words, touches, headed, offered }
    }

    pub fn cells(&self, handle: Local) -> Range<usize> {
        self.memories.iter().find(|(own, _)| own.id == handle.id).expect("a memory").1.clone()
    }

    /// What an invocation finds when it enters `phase`.
    pub fn found_in(&self, phase: usize) -> &[Word] {
        self.past.get(phase).unwrap_or(&self.now)
    }

    pub fn words(&self, handle: Local) -> Vec<Word> {
        self.now[self.cells(handle)].to_vec()
    }

    /// All invocations have come to `barrier`.
    pub fn next_phase(&mut self, barrier: Option<Op>) {
        self.past.push(std::mem::replace(&mut self.start, self.now.clone()));
        for (handle, cells) in &self.memories {
            if let (Role::Handle(Space::Workgroup), Some(Op::WorkgroupBarrier))
            | (Role::Handle(Space::Writable), Some(Op::StorageBarrier)) = (handle.role, barrier)
            {
                self.touches.retain(|cell, _| !cells.contains(cell));
            }
        }
    }

    fn role(&self, cell: usize) -> Option<Role> {
        self.memories.iter().find(|(_, cells)| cells.contains(&cell)).map(|(handle, _)| handle.role)
    }
}

/// What makes the new value of the old one and the operand.
fn operation(op: AtomicOp) -> Op {
    match op {
        AtomicOp::Add => Op::Add,
        AtomicOp::Sub => Op::Sub,
        AtomicOp::Min => Op::Min,
        AtomicOp::Max => Op::Max,
        AtomicOp::And => Op::And,
        AtomicOp::Or => Op::Or,
        AtomicOp::Xor => Op::Xor,
        _ => unreachable!("it does not combine"),
    }
}

impl Machine<'_> {
    /// Hands what it has written to the next invocation.
    pub(super) fn publish(self) {
        let now = &mut self.shared.now;
        let count = now.len();
        now.copy_from_slice(&self.memory[..count]);
    }

    pub(super) fn barrier(&mut self, op: Op) -> Flow<()> {
        if self.phase == self.shared.past.len() {
            return Err(Jump::Wait(op));
        }
        self.phase += 1;
        self.memory[..self.shared.now.len()].copy_from_slice(self.shared.found_in(self.phase));
        Ok(())
    }

    /// Whether another invocation has touched one of `cells` too.
    fn touch(&mut self, cells: &[usize], access: Access) -> Flow<bool> {
        let (count, mut is_contended) = (self.shared.now.len(), false);
        // The phases before have been checked already.
        let is_new = self.phase == self.shared.past.len();
        for cell in cells.iter().filter(|&&cell| is_new && cell < count) {
            let touches = self.shared.touches.entry(*cell).or_default();
            let mut others = touches.iter().filter(|(lane, _)| *lane != self.lane).peekable();
            is_contended |= others.peek().is_some();
            if others.any(|&(_, other)| other != access || access == Access::Write)
                || self.copied.contains(cell)
            {
                return Err(Jump::GiveUp);
            }
            if !touches.contains(&(self.lane, access)) {
                touches.push((self.lane, access));
            }
        }
        Ok(is_contended)
    }

    pub(super) fn load(&mut self, cells: &[usize]) -> Flow<Vec<Word>> {
        self.touch(cells, Access::Read)?;
        Ok(cells.iter().map(|&cell| self.memory[cell]).collect())
    }

    pub(super) fn store(&mut self, cells: &[usize], words: Vec<Word>) -> Flow<()> {
        self.touch(cells, Access::Write)?;
        cells.iter().zip(words).for_each(|(&cell, word)| self.memory[cell] = word);
        Ok(())
    }

    pub(super) fn read(&mut self, place: &Expr, cells: &[usize]) -> Flow<Vec<Word>> {
        let words = self.load(cells)?;
        let constructs = [Construct::BufferRead, Construct::WorkgroupRead, Construct::VectorIndexRead];
        Ok(self.through(place, cells[0], constructs, words))
    }

    pub(super) fn write(&mut self, place: &Expr, cells: &[usize], words: Vec<Word>) -> Flow<()> {
        let constructs = [Construct::BufferWrite, Construct::WorkgroupWrite, Construct::VectorIndexWrite];
        let words = self.through(place, cells[0], constructs, words);
        self.store(cells, words)
    }

    /// Notes the constructs that `words` go through on their way to or from `place`, which starts at `cell`.
    fn through(
        &mut self,
        place: &Expr,
        cell: usize,
        [buffer, workgroup, index]: [Construct; 3],
        words: Vec<Word>,
    ) -> Vec<Word> {
        let role = self.shared.role(cell);
        let route = place.root().filter(|_| role.is_some()).and_then(|root| self.route(root));
        let space = role.map(|role| if role == Role::Handle(Space::Workgroup) { workgroup } else { buffer });
        let is_indexed = matches!(&place.kind, Kind::Index(operands) if operands[0].ty.width() > 1);
        let headed =
            self.shared.headed.iter().find(|(cells, _)| cells.contains(&cell)).map(|&(_, part)| part);
        let constructs = [route, space, headed, is_indexed.then_some(index)].into_iter().flatten();
        let words = constructs.fold(words, |words, construct| self.census.spoil(construct, words));
        let ty = role.map_or(Type::Unit, |_| self.ty(place));
        self.with_width(ty, [Construct::F16InMemory, Construct::Int64InMemory], words)
    }

    /// How `root` reaches a memory, unless by its name.
    fn route(&self, root: Local) -> Option<Construct> {
        let is_own = self.shared.memories.iter().any(|(handle, _)| handle.id == root.id);
        (!is_own).then_some(if root.role == Role::Reference {
            Construct::LentMemory
        } else {
            Construct::PassedHandle
        })
    }

    pub(super) fn uniform_load(&mut self, place: &Expr) -> Flow<Vec<Word>> {
        self.barrier(Op::WorkgroupBarrier)?;
        let words = self.value(place)?.words;
        self.barrier(Op::WorkgroupBarrier)?;
        Ok(self.census.spoil(Construct::UniformLoad, words))
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, operands: &[Expr], result: Type) -> Flow<Vec<Word>> {
        let (cell, given) = (self.place(&operands[0])?[0], self.values(&operands[1..])?);
        let (ty, old) = (scalars(operands[0].ty)[0], self.memory[cell]);
        let with = |op| apply(op, &[Data { ty, words: vec![old] }, given[0].clone()], ty).words[0];
        let (new, mut words) = match op {
            AtomicOp::Load => (old, vec![old]),
            AtomicOp::Store | AtomicOp::Exchange => (given[0].at(0), vec![old]),
            AtomicOp::CompareExchangeWeak => {
                let is_equal = with(Op::Eq).ok_or(Jump::GiveUp)?;
                (if is_equal == 1 { given[1].at(0) } else { old }, vec![old, Some(is_equal)])
            }
            _ => (with(operation(op)), vec![old]),
        };
        let access = match op {
            AtomicOp::Load => Access::Read,
            AtomicOp::Store | AtomicOp::Exchange => Access::Write,
            _ if result == Type::Unit => Access::Update(op),
            _ => Access::Write,
        };
        words.truncate(result.words());
        words.extend((access != Access::Read).then_some(new));
        if self.touch(&[cell], access)? && access != Access::Read {
            words = self.census.spoil(Construct::ContendedAtomic, words);
        }
        words = self.census.spoil(Construct::Atomic(op), words);
        let constructs = [Construct::BufferAtomic, Construct::WorkgroupAtomic, Construct::BufferAtomic];
        words = self.through(&operands[0], cell, constructs, words);
        self.memory[cell] = words.split_off(result.words()).pop().unwrap_or(old);
        Ok(words)
    }

    pub(super) fn texture(&mut self, handle: Local, fetch: Fetch, operands: &[Expr]) -> Flow<Vec<Word>> {
        let (texture, first, operands) =
            (handle.texture(), self.locals[&handle.id][0], self.values(operands)?);
        let construct = match fetch {
            Fetch::Load => Construct::TextureLoad,
            Fetch::Sample(_) => Construct::TextureSample,
            Fetch::Gather(..) => Construct::TextureGather,
            Fetch::Compare(_) | Fetch::GatherCompare(_) => Construct::TextureCompare,
            Fetch::Size | Fetch::Levels | Fetch::Layers => Construct::TextureSize,
            Fetch::Store if let Usage::Atomic(op) = texture.usage => {
                let (start, words) = texture.stored(&operands).ok_or(Jump::GiveUp)?;
                let (cell, ty) = (first + start, texture.texel().part(0));
                self.touch(&[cell], Access::Update(op))?;
                let operands = [vec![self.memory[cell]], words].map(|words| Data { ty, words });
                self.memory[cell] =
                    self.census.spoil(Construct::TextureAtomic, apply(operation(op), &operands, ty).words)[0];
                return Ok(Vec::new());
            }
            Fetch::Store => {
                let (start, words) = texture.stored(&operands).ok_or(Jump::GiveUp)?;
                let words = self.census.spoil(Construct::TextureStore, words);
                return self.store(&Vec::from_iter((first + start..).take(4)), words).map(|()| Vec::new());
            }
        };
        let words = texture.read(fetch, &operands, &self.memory[first..]).words;
        let constructs = self.route(handle).into_iter().chain([construct]);
        Ok(constructs.fold(words, |words, construct| self.census.spoil(construct, words)))
    }
}
