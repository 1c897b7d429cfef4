//! Sorts patches by their `after` and `before` rules.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::patch::Constraint;
use super::{Patch, conflict};
use crate::Result;

/// The patches in the order in which they run. Only those with a rule move: one that is `after`
/// another waits for it, and one that is `before` another goes ahead to its place.
pub(super) fn sort(patches: &[Patch]) -> Result<Vec<Patch>> {
    let mut positions = HashMap::new();
    for (position, patch) in patches.iter().enumerate() {
        if positions.insert(&patch.id, position).is_some() {
            let id = &patch.id;
            return Err(conflict(format!(
                "the patch {id:?} is installed twice; if both are meant, give one another id"
            )));
        }
    }

    let mut followers = vec![Vec::new(); patches.len()];
    let mut overtakes = vec![Vec::new(); patches.len()];
    for (own, patch) in patches.iter().enumerate() {
        for rule in &patch.rules {
            let Some(&target) = positions.get(&rule.target) else {
                if rule.is_required {
                    return Err(conflict(format!("{}, which the material lacks", describe(patch, rule))));
                }
                continue;
            };
            let (first, second) = if rule.is_after { (target, own) } else { (own, target) };
            if let Some(reason) = contradiction(&patches[first], &patches[second]) {
                return Err(conflict(format!("{}, but {reason}", describe(patch, rule))));
            }
            followers[first].push(second);
            overtakes[own].extend((!rule.is_after).then_some(target));
        }
    }

    let mut places: Vec<_> = (0..patches.len()).collect();
    let order = schedule(&followers, &places);
    if order.len() < patches.len() {
        let cycle: Vec<_> =
            cycle(&followers, &order).iter().map(|&index| format!("{:?}", patches[index].id)).collect();
        return Err(conflict(format!("the order of patches has a cycle: {}", cycle.join(" before "))));
    }
    for &index in order.iter().rev() {
        places[index] = overtakes[index].iter().map(|&target| places[target]).fold(index, usize::min);
    }
    Ok(schedule(&followers, &places).into_iter().map(|index| patches[index].clone()).collect())
}

fn describe(patch: &Patch, rule: &Constraint) -> String {
    format!(
        "the patch {:?} must run {} {:?}",
        patch.id,
        if rule.is_after { "after" } else { "before" },
        rule.target
    )
}

/// Why the slots cannot run `first` before `second`.
fn contradiction(first: &Patch, second: &Patch) -> Option<String> {
    let appends = |other| first.steps.iter().any(|step| step.shares_slot(other) && !step.replaces);
    let (early, late) = (&first.id, &second.id);
    if let Some(step) = second.steps.iter().find(|step| step.replaces && appends(step) && early != late) {
        return Some(format!("{late:?} replaces {}, and a replacement runs first in its slot", step.place()));
    }
    let start = first.steps.iter().map(|step| step.slot).min()?;
    let end = second.steps.iter().map(|step| step.slot).max()?;
    (end < start).then(|| {
        format!(
            "the slot `{}` of {late:?} always runs before the slot `{}` of {early:?}",
            end.name(),
            start.name()
        )
    })
}

/// Kahn's algorithm, taking the lowest place whenever there is a choice. It leaves out what a cycle
/// holds up.
fn schedule(followers: &[Vec<usize>], places: &[usize]) -> Vec<usize> {
    let mut waits = vec![0_usize; followers.len()];
    followers.iter().flatten().for_each(|&follower| waits[follower] += 1);
    let entry = |index: usize| Reverse((places[index], index));
    let mut ready: BinaryHeap<_> = (0..waits.len()).filter(|&index| waits[index] == 0).map(entry).collect();
    let mut order = Vec::new();
    while let Some(Reverse((_, index))) = ready.pop() {
        order.push(index);
        for &follower in &followers[index] {
            waits[follower] -= 1;
            ready.extend((waits[follower] == 0).then(|| entry(follower)));
        }
    }
    order
}

/// One cycle among the patches that were not `scheduled`, with its start again at its end.
fn cycle(followers: &[Vec<usize>], scheduled: &[usize]) -> Vec<usize> {
    let mut is_stuck = vec![true; followers.len()];
    scheduled.iter().for_each(|&index| is_stuck[index] = false);
    let stuck = || (0..followers.len()).filter(|&index| is_stuck[index]);
    // Each stuck patch waits for another, so walking back from any of them ends in a cycle.
    let mut awaited = vec![0; followers.len()];
    stuck().for_each(|index| followers[index].iter().for_each(|&follower| awaited[follower] = index));
    let walk = |start| std::iter::successors(start, |&index: &usize| Some(awaited[index]));
    let inside = walk(stuck().next()).nth(followers.len());
    let mut cycle: Vec<_> =
        walk(inside).skip(1).take_while(|&index| Some(index) != inside).chain(inside).collect();
    cycle.reverse();
    cycle.extend(inside);
    cycle
}
