//! What a reason's code means to the policy.

use core::str::FromStr;

use crate::code::{Code, Tier};
use crate::policy::{Decision, UnknownName};

impl Code {
    /// The decision that a reason with this code leads to.
    pub fn decision(self) -> Decision {
        match self.tier() {
            Tier::Deny => Decision::Deny,
            Tier::Opaque | Tier::Hazard | Tier::OneShot | Tier::Grantable => Decision::Ask,
            Tier::Allow => Decision::Allow,
        }
    }
}

impl FromStr for Code {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL.iter().find(|code| code.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownName::new(name, "a reason code"))
    }
}
