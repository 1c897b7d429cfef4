//! The place in the user's source that something came from.

use std::collections::HashSet;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

type StdLocation = &'static std::panic::Location<'static>;

/// A place in Rust, or in a file that Rust imports.
///
/// Only rustc can make the `Location` of `std`, and only for the program as it was compiled. This one can also be made
/// from text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location(Whereabouts);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Whereabouts {
    Compiled(StdLocation),
    Read { file: &'static SourceFile, line: u32, column: u16 },
}

/// A file that was read while the program ran.
#[derive(PartialEq, Eq, Hash)]
struct SourceFile {
    name: Box<str>,
    is_rust: bool,
    /// The Rust that imports it, or that it is a newer version of.
    beside: Location,
}

impl Location {
    /// The first caller that is not `#[track_caller]` itself.
    #[track_caller]
    #[inline(always)]
    pub const fn caller() -> Self {
        Self(Whereabouts::Compiled(std::panic::Location::caller()))
    }

    /// The start of a file that this Rust imports. [`Self::moved_to`] gives its other places.
    #[must_use]
    pub fn importing(self, file: &str) -> Self {
        Self::start_of(SourceFile { name: file.into(), is_rust: false, beside: self.rust() })
    }

    /// The start of a Rust file that has changed since it was compiled. `self` stands in where `std`'s type is asked for.
    #[must_use]
    pub fn edited(self, file: &str) -> Self {
        Self::start_of(SourceFile { name: file.into(), is_rust: true, beside: self.compiled().into() })
    }

    fn start_of(file: SourceFile) -> Self {
        static FILES: LazyLock<Mutex<HashSet<&'static SourceFile>>> = LazyLock::new(Mutex::default);
        let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
        let file = files.get(&file).copied().unwrap_or_else(|| Box::leak(Box::new(file)));
        files.insert(file);
        Self(Whereabouts::Read { file, line: 1, column: 1 })
    }

    /// Another place in the same file. Both count from 1.
    #[must_use]
    pub fn moved_to(self, line: u32, column: u32) -> Self {
        match self.0 {
            Whereabouts::Compiled(at) => self.edited(at.file()).moved_to(line, column),
            Whereabouts::Read { file, .. } => {
                Self(Whereabouts::Read { file, line, column: column.try_into().unwrap_or(u16::MAX) })
            }
        }
    }

    /// The Rust file. For imported code, this and the line and column are those of the import.
    pub fn file(self) -> &'static str {
        self.rust().parts().0
    }

    /// The Rust line, from 1.
    pub fn line(self) -> u32 {
        self.rust().parts().1
    }

    /// The Rust column, from 1.
    pub fn column(self) -> u32 {
        self.rust().parts().2
    }

    /// The file, line and column in imported code.
    pub fn imported(self) -> Option<(&'static str, u32, u32)> {
        matches!(self.0, Whereabouts::Read { file, .. } if !file.is_rust).then(|| self.parts())
    }

    /// The nearest place that rustc compiled into this program.
    pub fn compiled(self) -> StdLocation {
        match self.0 {
            Whereabouts::Compiled(at) => at,
            Whereabouts::Read { file, .. } => file.beside.compiled(),
        }
    }

    fn rust(self) -> Self {
        match self.0 {
            Whereabouts::Read { file, .. } if !file.is_rust => file.beside,
            _ => self,
        }
    }

    fn parts(self) -> (&'static str, u32, u32) {
        match self.0 {
            Whereabouts::Compiled(at) => (at.file(), at.line(), at.column()),
            Whereabouts::Read { file, line, column } => (&file.name, line, column.into()),
        }
    }
}

impl From<StdLocation> for Location {
    #[inline(always)]
    fn from(at: StdLocation) -> Self {
        Self(Whereabouts::Compiled(at))
    }
}

impl From<&StdLocation> for Location {
    fn from(at: &StdLocation) -> Self {
        Self(Whereabouts::Compiled(at))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line(), self.column())?;
        self.imported().map_or(Ok(()), |(file, line, column)| write!(f, ": {file}:{line}:{column}"))
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
