//! Finds the line of Rust that declares a local.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::graph::Location;

/// The lines of each file that was asked for, if it could be read.
#[derive(Default)]
pub(super) struct SourceLines(HashMap<&'static str, Option<Vec<String>>>);

pub(super) enum LetLine {
    /// The file is not on this machine.
    Unknown,
    /// The statement does not have that name, so the recorder made it up.
    Absent,
    Line(u32),
}

impl SourceLines {
    pub fn text(&mut self, file: &'static str, line: u32) -> Option<&str> {
        Some(self.lines(file)?.get((line as usize).checked_sub(1)?)?.trim())
    }

    /// The graph knows where a value was computed, which in a long `let` is below its name.
    pub fn declaration(&mut self, name: &str, at: Location) -> LetLine {
        let lines = self.lines(at.file()).and_then(|lines| lines.get(..at.line() as usize));
        let Some(lines) = lines.filter(|_| at.imported().is_none()) else { return LetLine::Unknown };
        let code = lines.iter().map(|line| line.split("//").next().unwrap_or_default().trim_end());
        let statement = code
            .enumerate()
            .rev()
            .take_while(|(index, line)| index + 1 == lines.len() || !line.ends_with(';'));
        let name = name.trim_start_matches("r#");
        let has =
            |text: &str, word| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w == word);
        let binds =
            |line: &str| has(line, "let") && line.split('=').next().is_some_and(|left| has(left, name));
        let found = statement.clone().find(|(_, line)| binds(line));
        match found.or_else(|| statement.take(1).find(|(_, line)| has(line, name))) {
            Some((index, _)) => LetLine::Line(index as u32 + 1),
            None => LetLine::Absent,
        }
    }

    fn lines(&mut self, file: &'static str) -> Option<&[String]> {
        self.0.entry(file).or_insert_with(|| read(file)).as_deref()
    }
}

/// rustc's paths start at the workspace's root, which is at or above the package, and usually the program.
fn read(file: &str) -> Option<Vec<String>> {
    let starts = [
        std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from),
        std::env::current_exe().ok(),
        std::env::current_dir().ok(),
    ];
    let mut folders = starts.iter().flatten().map(PathBuf::as_path).flat_map(Path::ancestors);
    let bytes = folders.find_map(|folder| std::fs::read(folder.join(file)).ok())?;
    Some(String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect())
}
