#![allow(dead_code, unused_imports, unused_macros)]
#[path = "/tmp/attr_lang/mod.rs"]
mod language;
#[path = "../tests/suite/support.rs"]
mod support;

fn main() {}
#[path = "../tests/suite/outline.rs"]
mod outline;
#[path = "../tests/suite/rooms.rs"]
mod rooms;
