//! How much memory this process takes.

/// A line of Linux's process status: `VmRSS` for now, or `VmHWM` for the most so far.
pub fn status(field: &str) -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    value.map_or("unknown", str::trim).to_owned()
}
