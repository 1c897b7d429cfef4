#!/usr/bin/env python3
"""The processor time of a first `cargo build` of the library and its dependencies, with each feature.

Usage: benches/rebuild/cold.py

All builds share target/cold. This file wraps rustc to time each crate once, and a build costs the sum of its crates.
"""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / "target" / "cold"
SETS = ["", "wgpu", "wgpu,effects", "wgpu,gltf", "wgpu,live", "viewer", "wgpu,glsl-in", "wgpu,glsl,hlsl,msl,spirv"]
MANIFEST = f"""[workspace]
[package]
name = "cold"
edition = "2024"
[dependencies]
tsl-runtime = {{ path = '{ROOT / "tsl-runtime"}', default-features = false }}
[profile.dev.package."*"]
debug = false
"""


def wrap(command: list[str]) -> int:
    status = subprocess.run(command, close_fds=False).returncode
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    if unit := re.search(r"extra-filename=-(\w+)", " ".join(command)):
        (HOME / "seconds" / unit[1]).write_text(str(used.ru_utime + used.ru_stime))
    return status


def build(features: str) -> list[tuple[str, float]]:
    """The name and the seconds of each crate."""
    chosen = ",".join(f"tsl-runtime/{name}" for name in features.split(",") if name)
    # A dependency from git or a registry is not built incrementally.
    environment = os.environ | {"RUSTC_WRAPPER": __file__, "CARGO_INCREMENTAL": "0", "CARGO_TARGET_DIR": str(HOME)}
    command = ["cargo", "build", "--quiet", "--message-format=json", f"--features={chosen}"]
    printed = subprocess.run(command, cwd=HOME, env=environment, stdout=subprocess.PIPE, check=True).stdout
    crates = [crate for crate in map(json.loads, printed.splitlines()) if crate["reason"] == "compiler-artifact"]
    units = [(crate["target"]["name"], re.search(r"-([0-9a-f]{16})", crate["filenames"][0])) for crate in crates]
    return [(name, float((HOME / "seconds" / unit[1]).read_text())) for name, unit in units if unit]


def main() -> None:
    shutil.rmtree(HOME, ignore_errors=True)
    for folder in ["src", "seconds"]:
        (HOME / folder).mkdir(parents=True)
    (HOME / "Cargo.toml").write_text(MANIFEST)
    (HOME / "src" / "lib.rs").touch()
    shutil.copy(ROOT / "Cargo.lock", HOME)
    print(f"{'features':<28}{'in all':>10}{'our crates':>12}")
    for features in SETS:
        crates = build(features)
        total, ours = (sum(seconds for name, seconds in crates if name.startswith(start)) for start in ["", "tsl_"])
        print(f"{features or 'none':<28}{total:>8.0f} s{ours:>10.0f} s", flush=True)


if __name__ == "__main__":
    sys.exit(wrap(sys.argv[1:])) if sys.argv[1:] else main()
