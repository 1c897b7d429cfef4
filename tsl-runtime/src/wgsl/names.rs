//! Turns Rust names into WGSL identifiers that hide nothing and that nothing hides.

use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::LazyLock;

use hashbrown::HashTable;
use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::text::push_number;

/// An identifier in [`Names`]. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Name {
    start: u32,
    end: u32,
}

/// One namespace. A name is never handed out while another of that spelling is in scope.
#[derive(Default)]
pub struct Names {
    pool: String,
    taken: HashTable<(u64, Name)>,
    locals: Vec<(u64, Name)>,
    /// The last suffix given to the stem with each hash.
    suffixes: FxHashMap<u64, u32>,
    /// Fields may be called `length` or `step`, because they hide nothing.
    for_fields: bool,
}

/// The local names that were in scope at some point.
#[derive(Clone, Copy)]
pub struct Scope(usize);

impl Names {
    pub fn with_capacity(names: usize) -> Self {
        let (taken, locals) = (HashTable::with_capacity(names), Vec::with_capacity(names));
        Self { pool: String::with_capacity(16 * names), taken, locals, ..Self::default() }
    }

    pub fn for_fields() -> Self {
        Self { for_fields: true, ..Self::with_capacity(14) }
    }

    pub fn global(&mut self, wish: &str) -> Name {
        self.claim(wish, false).1
    }

    /// A name that lasts until its scope is closed.
    pub fn local(&mut self, wish: &str) -> Name {
        let claimed = self.claim(wish, false);
        self.locals.push(claimed);
        claimed.1
    }

    /// A local that is always numbered, and so leaves the plain name to the user.
    pub fn temporary(&mut self, stem: &str) -> Name {
        let claimed = self.claim(stem, true);
        self.locals.push(claimed);
        claimed.1
    }

    pub fn open(&self) -> Scope {
        Scope(self.locals.len())
    }

    pub fn close(&mut self, scope: Scope) {
        for (hash, name) in self.locals.drain(scope.0..) {
            if let Ok(entry) = self.taken.find_entry(hash, |&(_, other)| other == name) {
                entry.remove();
            }
        }
    }

    /// Lets suffixes start from 1 again, as each function should.
    pub fn restart_suffixes(&mut self) {
        self.suffixes.clear();
    }

    fn claim(&mut self, wish: &str, numbered: bool) -> (u64, Name) {
        let start = self.pool.len();
        push_legal(&mut self.pool, wish);
        if !numbered && self.is_reserved(&self.pool[start..]) {
            self.pool.push('_');
        }
        let stem = FxBuildHasher.hash_one(&self.pool[start..]);
        if !numbered && let Some(claimed) = self.take(start, stem) {
            return claimed;
        }
        if !self.pool.ends_with('_') {
            self.pool.push('_');
        }
        let end = self.pool.len();
        loop {
            let suffix = self.suffixes.entry(stem).or_default();
            *suffix += 1;
            self.pool.truncate(end);
            push_number(&mut self.pool, *suffix);
            if let Some(claimed) = self.take(start, FxBuildHasher.hash_one(&self.pool[start..])) {
                return claimed;
            }
        }
    }

    /// Takes the end of the pool as a name, if it is free.
    fn take(&mut self, start: usize, hash: u64) -> Option<(u64, Name)> {
        if self.taken.find(hash, |&(_, other)| self[other] == self.pool[start..]).is_some() {
            return None;
        }
        let claimed = (hash, Name { start: start as u32, end: self.pool.len() as u32 });
        self.taken.insert_unique(hash, claimed, |&(hash, _)| hash);
        Some(claimed)
    }

    fn is_reserved(&self, name: &str) -> bool {
        /// For each first letter, a bit for each length that some word has. It spares most searches.
        static SIEVE: LazyLock<[u64; 256]> = LazyLock::new(|| {
            let mut sieve = [0; 256];
            WORDS.keys().for_each(|word| sieve[usize::from(word.as_bytes()[0])] |= 1 << word.len());
            sieve
        });
        /// Each word, and whether a field may have it as its name.
        static WORDS: LazyLock<FxHashMap<&str, bool>> = LazyLock::new(|| {
            let builtins = BUILTIN_IDENTIFIERS.iter().copied().chain(super::types::aliases());
            builtins.map(|word| (word, true)).chain(RESERVED.iter().map(|&word| (word, false))).collect()
        });
        name.len() < 64
            && SIEVE[usize::from(name.as_bytes()[0])] >> name.len() & 1 != 0
            && WORDS.get(name).is_some_and(|&is_field| !(is_field && self.for_fields))
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.pool[name.start as usize..name.end as usize]
    }
}

impl Name {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// Appends `wish`, changed as little as WGSL allows. Any text at all gives one identifier.
fn push_legal(pool: &mut String, wish: &str) {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if wish.starts_with(|c: char| c.is_ascii_alphabetic()) && wish.bytes().all(is_plain) {
        return pool.push_str(wish);
    }
    let wish = wish.strip_prefix("r#").unwrap_or(wish);
    let mut letters = wish.chars().skip_while(|&c| c == '_' || c.is_ascii() && !is_plain(c as u8)).peekable();
    match letters.peek() {
        None => pool.push_str("value"),
        Some(first) if first.is_ascii_digit() || wish.starts_with('_') => pool.push('_'),
        Some(_) => {}
    }
    for letter in letters {
        match letter {
            _ if letter.is_ascii_alphanumeric() || is_old_letter(letter) => pool.push(letter),
            _ if letter.is_ascii() && pool.ends_with('_') => {}
            _ if letter.is_ascii() => pool.push('_'),
            _ => pool.push_str(&format!("u{:04x}", u32::from(letter))),
        }
    }
}

/// Tint refuses letters that are newer than Unicode 14, so only long-settled ranges pass: Latin,
/// Greek, Cyrillic, kana, the common ideographs and Hangul.
fn is_old_letter(letter: char) -> bool {
    letter.is_alphabetic()
        && matches!(letter, 'À'..='ɏ' | 'Α'..='ω' | 'Ѐ'..='џ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣')
}
