//! WGSL that the user wrote.

use super::names::Name;
use super::printer::Printer;
use crate::passes::Code;
use crate::{Error, ErrorKind, Result};

pub struct Imports;

impl Imports {
    pub fn new(code: &mut Code) -> Result<Self> {
        match code.routines.iter().find(|routine| routine.function.foreign.is_some()) {
            Some(routine) => {
                Err(Error::new(ErrorKind::Shader, "WGSL cannot be imported").at(routine.function.at))
            }
            None => Ok(Self),
        }
    }

    pub fn textures(&self, _: usize, _: &Printer) -> Vec<(usize, Name)> {
        Vec::new()
    }
}

impl Printer<'_> {
    pub fn import(&mut self, _: &Imports) -> Result<()> {
        Ok(())
    }
}
