//! The limits of a problem's own programs, which need not be as quick as a solution.

use std::time::Duration;

use crate::model::{External, Interface, Limits, Rules, Size};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);
const MEMORY: Size = Size::mib(2048);
const HELPER_TIME_FACTOR: u32 = 10;

/// The time limit of a checker or an interactor.
pub fn time_limit(external: Option<&External>) -> Duration {
    let own_limit = external.and_then(|external| external.time_limit);
    own_limit.map_or(DEFAULT_TIME_LIMIT, |limit| limit.0)
}

pub fn roomy_limits(cpu: Duration) -> Limits {
    Limits {
        cpu,
        memory: MEMORY,
        stack: MEMORY,
        ..Limits::default()
    }
}

/// The rules for a brute-force reference, which is called as a solution is.
pub fn helper_rules(rules: &Rules) -> Rules {
    let cpu = DEFAULT_TIME_LIMIT.max(rules.limits.cpu * HELPER_TIME_FACTOR);
    Rules {
        limits: Limits {
            memory: MEMORY.max(rules.limits.memory),
            ..roomy_limits(cpu)
        },
        ..rules.clone()
    }
}

/// The rules for generators and validators, which are not called as a solution is.
pub fn tool_rules(rules: &Rules) -> Rules {
    Rules {
        interface: Interface::default(),
        ..helper_rules(rules)
    }
}
