//! An argument's value, in a form that survives renames and holds no secret.
//!
//! Its text is the value, and then one word for each thing that the value depends on. The value is
//! a boolean, a small number, a version, or a digest of the code with its references blanked.
//!
//! | word | [`Dependence`] |
//! |---|---|
//! | `ADDRESS` | `Attribute` |
//! | `=ADDRESS` | `Argument` |
//! | `?TYPE:DIGEST` | `Lookup` |
//! | `~ADDRESS` | `ThroughLookup` |
//!
//! An address in the owner's module is written without the module. One in another stack starts
//! with `STACK:`.

use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, ToSmolStr};

use super::digest::digest;
use crate::hcl;
use crate::names::{Address, ResourceType};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fingerprint(SmolStr);

/// Something else that an argument's value comes from.
#[derive(Clone, PartialEq)]
pub enum Dependence {
    /// An attribute that the cloud gives that resource, so it changes when that is replaced.
    Attribute(Address),
    /// An argument of that resource, whose own value is in the digest.
    Argument(Address),
    /// A data source, known by a digest of its arguments.
    Lookup {
        resource_type: ResourceType,
        digest: String,
    },
    /// A resource that a data source refers to, which is read again whenever that changes.
    ThroughLookup(Address),
}

impl Dependence {
    /// The same, as a stack that needs `stack` sees it.
    pub fn in_stack(self, stack: &str) -> Self {
        match self {
            Self::Attribute(address) => Self::Attribute(address.in_stack(stack)),
            Self::Argument(address) => Self::Argument(address.in_stack(stack)),
            Self::ThroughLookup(address) => Self::ThroughLookup(address.in_stack(stack)),
            Self::Lookup { .. } => self,
        }
    }

    /// The managed resource, if it is one.
    pub fn into_address(self) -> Option<Address> {
        match self {
            Self::Attribute(address) | Self::Argument(address) | Self::ThroughLookup(address) => {
                Some(address)
            }
            Self::Lookup { .. } => None,
        }
    }
}

impl Fingerprint {
    /// That of an argument which the code leaves out.
    pub fn unset() -> &'static Self {
        static UNSET: Fingerprint = Fingerprint(SmolStr::new_static(""));
        &UNSET
    }

    /// For the number of blocks of one name.
    pub fn of_count(count: usize) -> Self {
        Self(count.to_smolstr())
    }

    /// `code` has its references blanked. A longer number might be a secret, so it is digested.
    pub fn of_code(code: &str) -> Self {
        let is_small_number = code.len() < 7 && code.parse::<u32>().is_ok();
        if is_small_number || matches!(code, "true" | "false") {
            Self(code.into())
        } else {
            Self(digest(code).into())
        }
    }

    /// Keeps a quoted version readable, so that two can be put in order.
    pub fn of_version(code: &str) -> Option<Self> {
        let version = Self(hcl::unquote(code)?.into());
        numbers(&version.0).map(|_| version)
    }

    /// Adds what the value depends on. `owner` is the resource that has the argument.
    pub fn depending_on(self, dependences: &[Dependence], owner: &Address) -> Self {
        if dependences.is_empty() {
            return self;
        }
        let mut text = String::with_capacity(128) + &self.0;
        for dependence in dependences {
            let words = match dependence {
                Dependence::Attribute(address) => [" ", address.seen_from(owner), "", ""],
                Dependence::Argument(address) => [" =", address.seen_from(owner), "", ""],
                Dependence::ThroughLookup(address) => [" ~", address.seen_from(owner), "", ""],
                Dependence::Lookup {
                    resource_type,
                    digest,
                } => [" ?", resource_type.as_str(), ":", digest],
            };
            text.extend(words);
        }
        Self(text.into())
    }

    pub fn is_unset(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it depends on a resource of another stack.
    pub fn is_foreign(&self) -> bool {
        // Asked of every argument, and few have a colon at all.
        self.0.bytes().any(|byte| byte == b':') && self.0.contains(":module.")
    }

    /// Without what it depends on.
    pub fn value(&self) -> &str {
        self.0.split(' ').next().unwrap_or_default()
    }

    /// The parts of a number or a version, which compare in order.
    pub fn numbers(&self) -> Option<Vec<u32>> {
        numbers(self.value())
    }

    /// Whether both are numbers or versions, and this is the lower.
    pub fn is_less_than(&self, other: &Self) -> bool {
        matches!((self.numbers(), other.numbers()), (Some(this), Some(other)) if this < other)
    }

    /// Whether both are versions, and there is a minor version between the earlier one and this.
    pub fn skips_a_version(&self, earlier: &Self) -> bool {
        match (self.numbers().as_deref(), earlier.numbers().as_deref()) {
            (Some([major, minor, ..]), Some([old_major, old_minor, ..])) => {
                major == old_major && minor.saturating_sub(*old_minor) > 1
            }
            _ => false,
        }
    }

    pub fn dependences<'a>(&'a self, owner: &'a Address) -> impl Iterator<Item = Dependence> + 'a {
        let words = self.0.split(' ').skip(1);
        words.map(move |word| parse_dependence(word, owner))
    }

    /// The managed resources among its dependences.
    pub fn addresses<'a>(&'a self, owner: &'a Address) -> impl Iterator<Item = Address> + 'a {
        self.dependences(owner).filter_map(Dependence::into_address)
    }
}

fn parse_dependence(word: &str, owner: &Address) -> Dependence {
    match word.split_at_checked(1) {
        Some(("?", lookup)) => {
            let (resource_type, digest) = lookup.split_once(':').unwrap_or((lookup, ""));
            Dependence::Lookup {
                resource_type: resource_type.into(),
                digest: digest.to_owned(),
            }
        }
        Some(("=", address)) => Dependence::Argument(owner.resolve(address)),
        Some(("~", address)) => Dependence::ThroughLookup(owner.resolve(address)),
        _ => Dependence::Attribute(owner.resolve(word)),
    }
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split('.').map(|number| number.parse().ok()).collect()
}
