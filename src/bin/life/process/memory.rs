//! The memory budget: what `--memory` asks for, or a share of what the system allows.

use std::sync::OnceLock;

use life_explorer::AddressSpace;

use super::{limits, messages};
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
            None => (limits::memory().map_or(FALLBACK, |bytes| bytes / 2), Bound::Machine),
        };
        match AddressSpace::allowed().map(|allowed| allowed.memory as u64) {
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
