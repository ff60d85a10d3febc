//! The memory budget: what `--memory` asks for, or a share of what the system allows.

use std::sync::OnceLock;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::messages;
use crate::text::byte_size;

/// The budget of a machine that does not say how much it has.
const FALLBACK: u64 = 2 << 30;

#[derive(Clone, Copy)]
enum Bound {
    Option,
    Machine,
    AddressSpace,
}

static BUDGET: OnceLock<(u64, Bound)> = OnceLock::new();

/// The bytes that the process may use. The first call decides.
pub fn budget(option: Option<u64>) -> u64 {
    let choose = || {
        let wanted = match option {
            Some(bytes) => (bytes, Bound::Option),
            None => (physical().map_or(FALLBACK, |bytes| bytes / 2), Bound::Machine),
        };
        // Tables reserve about twice what they touch, and each thread reserves a heap.
        match address_space().map(|bytes| bytes / 3) {
            Some(bytes) if bytes < wanted.0 => {
                if option.is_some() {
                    let size = byte_size(bytes);
                    messages::note(format_args!(
                        "--memory is cut to {size}, a third of `ulimit -v`"
                    ));
                }
                (bytes, Bound::AddressSpace)
            }
            _ => wanted,
        }
    };
    BUDGET.get_or_init(choose).0
}

/// What would help a pattern that does not fit.
pub fn advice() -> String {
    let Some(&(bytes, bound)) = BUDGET.get() else {
        return "a larger --memory may help".to_owned();
    };
    let reason = match bound {
        Bound::Option => "; a larger --memory would help",
        Bound::Machine => ", half of the memory here; a larger --memory would help",
        Bound::AddressSpace => ", a third of `ulimit -v`; raising that limit would help",
    };
    format!("the memory budget was {}{reason}", byte_size(bytes))
}

/// The machine's memory, or the limit of this process's control group if that is less.
fn physical() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0)?;
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    Some(group.map_or(machine, |group| group.total_memory.min(machine)))
}

/// The limit set by `ulimit -v`, which only Linux enforces.
fn address_space() -> Option<u64> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    line.split_whitespace().next()?.parse().ok()
}
