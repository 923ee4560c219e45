//! What a record holds about other stacks: where their states are, and which values pass.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use crate::names::Address;

/// Where a needed stack keeps its state.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NeededState {
    /// Its `backend` block. Empty for the default, a local file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub backend: String,
}

/// A value that a stack gives to others, as an output of its root.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    /// That of a resource or a data source.
    pub address: Address,
    /// The code that follows the address, such as `.id`.
    pub attributes: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub secret: bool,
    /// A state leaves out an output that is null, so what may be null goes inside an object.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub wrapped: bool,
}

/// A value that a stack takes from the state of one that it needs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Read {
    pub stack: String,
    pub output: String,
    pub offer: Offer,
    /// That of an argument which is this value alone.
    pub value: Fingerprint,
    /// The code no longer reads it. The output stays until this stack is applied and pruned.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub let_go: bool,
}

impl Read {
    /// The foreign address of what it reads from.
    pub fn address(&self) -> Address {
        self.offer.address.in_stack(&self.stack)
    }

    /// Its key in the record.
    pub fn key(&self) -> String {
        format!("{}:{}", self.stack, self.output)
    }
}
