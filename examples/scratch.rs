#![allow(dead_code, unused_imports, unused_macros)]
#[path = "../tests/suite/support.rs"] mod support;
#[path = "/tmp/attr_lang/mod.rs"] mod language;

fn main() {}
#[path = "../tests/suite/rooms.rs"] mod rooms;
#[path = "../tests/suite/outline.rs"] mod outline;
