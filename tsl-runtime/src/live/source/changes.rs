//! How the files differ from those that the app was built from, and which code that reaches.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::{FileOutline, Snapshot, SourceItem, SourceItemKind};

/// Names of definitions.
#[derive(Default)]
pub struct Reached {
    for_shaders: HashSet<String>,
    /// The plain functions.
    for_rust: HashSet<String>,
    /// An operator or a trait's function is among them, which code uses without naming it.
    is_everything: bool,
}

impl Reached {
    /// Whether it has what shader code means by this name.
    pub fn has(&self, name: &str) -> bool {
        self.is_everything || self.for_shaders.contains(name)
    }

    /// Whether it has what plain Rust does.
    pub fn has_for_rust(&self, name: &str) -> bool {
        self.for_shaders.contains(name) || self.for_rust.contains(name)
    }
}

#[derive(Default)]
pub struct Changes {
    /// Why nothing can be shown.
    pub obstacle: Option<String>,
    /// Why some of it cannot.
    pub caveat: Option<String>,
    /// What may mean something else now, apart from numbers that are uniforms.
    pub edited: Reached,
    /// With those numbers too.
    pub renumbered: Reached,
    /// With what is on other lines too.
    pub moved: Reached,
    /// What may read a `static` that the app has changed.
    pub stateful: Reached,
}

/// The definitions that mention each name.
type Mentioners<'a> = HashMap<&'a str, Vec<(&'a Path, &'a FileOutline, &'a SourceItem)>>;

impl Changes {
    /// `is_uniform` tells whether the app reads a number of a definition from a uniform, and `shown` spells a path.
    pub fn between(
        built: &Snapshot,
        now: &Snapshot,
        is_uniform: impl Fn(&Arc<Path>, &SourceItem, usize) -> bool,
        shown: impl Fn(&Path) -> String,
    ) -> Self {
        let (mut changes, mut users, mut stateful) = (Self::default(), Mentioners::new(), Vec::new());
        for (path, outline) in now.iter().filter_map(|(path, text)| Some((path, text.outline()?))) {
            for definition in &outline.definitions {
                stateful.extend(definition.has_state.then_some(definition));
                for name in definition.mentions.iter().flatten() {
                    users.entry(name).or_default().push((path, outline, definition));
                }
            }
        }
        let (mut edited, mut renumbered, mut moved, mut files) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (path, old, new) in differences(built, now) {
            let (Some(old), Some(new)) = (old.outline(), new.outline()) else {
                let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
                let is_included = users.contains_key(name) && !new.is_rust() && !old.is_rust();
                match is_included {
                    true => changes.follow_plain(name, &format!("{} changed", shown(path)), &users, &shown),
                    false => _ = changes.obstacle.get_or_insert_with(|| format!("{} changed", shown(path))),
                }
                files.push(name);
                continue;
            };
            let removed = old.definitions.iter().filter(|known| new.get(&known.key).is_none());
            let pairs = new.definitions.iter().map(|is| (old.get(&is.key), Some(is)));
            for (was, is) in pairs.chain(removed.map(|was| (Some(was), None))) {
                let Some(definition) = is.or(was) else { continue };
                if let (Some(was), Some(is)) = (was, is)
                    && was.shape == is.shape
                {
                    let mut numbers =
                        (0..is.numbers.len()).filter(|&n| was.numbers[n].1 != is.numbers[n].1).peekable();
                    renumbered.extend(numbers.peek().map(|_| is));
                    edited.extend(numbers.any(|number| !is_uniform(path, was, number)).then_some(is));
                    moved.extend((was.layout != is.layout && is.kind.is_code()).then_some(is));
                    continue;
                }
                edited.push(definition);
                let place = format!("{}:{}", shown(path), first_difference([old, new], was, is));
                let is_replaced =
                    |other: &SourceItem| other.name == definition.name && new.get(&other.key).is_none();
                match (was.map(|was| was.kind), definition.kind) {
                    (Some(SourceItemKind::Type), _) => {
                        let name = &definition.name;
                        changes
                            .obstacle
                            .get_or_insert(format!("the struct or enum `{name}` changed at {place}"));
                    }
                    (was, is) if is.is_plain() || was.is_some_and(SourceItemKind::is_plain) => {
                        let what = format!("plain Rust changed at {place}");
                        match definition.is_implicit {
                            true => _ = changes.caveat.get_or_insert(what),
                            false => changes.follow_plain(&definition.name, &what, &users, &shown),
                        }
                    }
                    (None, SourceItemKind::Import) if old.definitions.iter().any(is_replaced) => {
                        changes.follow_plain(
                            &definition.name,
                            &format!("a `use` changed at {place}"),
                            &users,
                            &shown,
                        );
                    }
                    _ => {}
                }
            }
        }
        renumbered.extend(&edited);
        moved.extend(&edited);
        [changes.edited, changes.renumbered, changes.moved] =
            [edited, renumbered, moved].map(|seeds| spread(&seeds, &files, &users, true));
        changes.stateful = spread(&stateful, &[], &users, false);
        changes.stateful.is_everything = false;
        changes
    }

    /// Notes `what` has happened to `name`, if the app's own Rust uses that, and so goes on with the old.
    fn follow_plain(&mut self, name: &str, what: &str, users: &Mentioners, shown: &impl Fn(&Path) -> String) {
        let (mut open, mut seen) = (vec![(name, None)], HashSet::from([name]));
        while let Some((used, first_use)) = open.pop() {
            for &(path, outline, user) in users.get(used).into_iter().flatten() {
                let first_use = first_use.or(Some((path, outline, user)));
                if user.kind == SourceItemKind::Type {
                    self.obstacle
                        .get_or_insert(format!("{what}, and the type `{}` depends on it", user.name));
                } else if let Some((path, outline, user)) =
                    first_use.filter(|_| user.kind.is_plain() && user.is_implicit)
                {
                    let token = user.own.iter().find(|&&token| outline.tokens.text(token).contains(name));
                    let line =
                        outline.tokens.list.get(*token.unwrap_or(&user.anchor)).map_or(1, |token| token.line);
                    let place = format!("{}:{line}", shown(path));
                    self.caveat
                        .get_or_insert(format!("{what}, and `{name}` is used outside shaders, at {place}"));
                } else if !user.kind.is_code() && seen.insert(&user.name) {
                    open.push((&user.name, first_use));
                }
            }
        }
    }
}

fn differences<'a>(
    old: &'a Snapshot,
    new: &'a Snapshot,
) -> impl Iterator<Item = (&'a Arc<Path>, &'a super::FileText, &'a super::FileText)> {
    let both = new.iter().filter_map(|(path, new)| Some((path, &**old.get(path)?, &**new)));
    both.filter(|(_, old, new)| old.digest != new.digest)
}

/// `seeds` and `files`, and all that mentions them, directly or not. Without `through_closures`, it takes the
/// `host!` code of closures not to run.
fn spread(seeds: &[&SourceItem], files: &[&str], users: &Mentioners, through_closures: bool) -> Reached {
    let mut reached = Reached::default();
    let users_of = |name: &str| users.get(name).into_iter().flatten().map(|&(_, _, user)| user);
    let mut open = Vec::from_iter(files.iter().flat_map(|file| users_of(file)).chain(seeds.iter().copied()));
    reached.for_shaders.extend(files.iter().map(|&file| file.to_owned()));
    while let Some(SourceItem { name, kind, is_implicit, .. }) = open.pop() {
        reached.is_everything |= *is_implicit && *kind == SourceItemKind::Function;
        let is_for_rust = *kind == SourceItemKind::PlainFunction;
        let names = if is_for_rust { &mut reached.for_rust } else { &mut reached.for_shaders };
        if names.insert(name.clone()) {
            open.extend(users_of(name).filter(|user| {
                let [in_shader, in_host] = user.mentions.each_ref().map(|mentions| mentions.contains(name));
                in_shader && !(is_for_rust && user.kind.is_code())
                    || in_host && (through_closures || user.kind != SourceItemKind::Closure)
            }));
        }
    }
    reached
}

/// The line of the first token that is not as it was.
fn first_difference([old, new]: [&FileOutline; 2], was: Option<&SourceItem>, is: Option<&SourceItem>) -> u32 {
    let line =
        |outline: &FileOutline, token: usize| outline.tokens.list.get(token).map_or(1, |token| token.line);
    let Some(is) = is else { return was.map_or(1, |was| line(old, was.anchor)) };
    let before = was.iter().flat_map(|was| &was.own).map(|&token| old.tokens.text(token)).chain([""]);
    let differs = is.own.iter().zip(before).find(|&(&token, before)| new.tokens.text(token) != before);
    line(new, differs.map_or(is.anchor, |(&token, _)| token))
}

/// A file, a definition in its newer text, and the position of one of its numbers.
pub type ChangedNumber<'a> = (&'a Arc<Path>, &'a SourceItem, usize);

/// The numbers that differ, and whether any shader code is on other lines. None if anything else differs.
pub fn changed_numbers<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Option<(Vec<ChangedNumber<'a>>, bool)> {
    let (mut numbers, mut has_moved) = (Vec::new(), false);
    for (path, old, new) in differences(old, new) {
        let (old, new) = (old.outline()?, new.outline()?);
        (old.definitions.len() == new.definitions.len()).then_some(())?;
        for is in &new.definitions {
            let was = old.get(&is.key).filter(|was| was.shape == is.shape)?;
            has_moved |= was.layout != is.layout && is.kind.is_code();
            numbers.extend(
                (0..is.numbers.len()).filter(|&n| was.numbers[n].1 != is.numbers[n].1).map(|n| (path, is, n)),
            );
        }
    }
    Some((numbers, has_moved))
}

/// The names that `host!` code may call, directly or not. What it got from them is a constant of its shader.
pub fn run_by_host_code(files: &Snapshot) -> HashSet<&str> {
    let all = || files.values().filter_map(|text| text.outline()).flat_map(|outline| &outline.definitions);
    let (mut open, mut run) =
        (Vec::from_iter(all().flat_map(|definition| &definition.mentions[1])), HashSet::new());
    let mut by_name = HashMap::<&str, Vec<_>>::new();
    all().for_each(|definition| by_name.entry(&definition.name).or_default().push(definition));
    while let Some(name) = open.pop() {
        if run.insert(name.as_str()) {
            open.extend(
                by_name.get(name.as_str()).into_iter().flatten().flat_map(|called| &called.mentions[0]),
            );
        }
    }
    run
}
