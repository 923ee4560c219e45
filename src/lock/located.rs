//! A resource's record together with its address, which its type and its references need.

use std::ops::Deref;

use super::fingerprint::Fingerprint;
use super::resource::Resource;
use crate::names::Address;
use crate::providers::{self, Rule, Users};

#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub address: &'a Address,
    pub resource: &'a Resource,
}

impl<'a> Located<'a> {
    pub fn rule(self) -> &'static Rule {
        providers::rule(&self.address.resource_type())
    }

    /// What it is called in the cloud.
    pub fn cloud_name(self) -> &'a Fingerprint {
        let argument = self.rule().name_in.as_deref();
        self.resource.argument(argument.unwrap_or("name"))
    }

    /// Each of its pending moves, from one address to the next.
    pub fn moves(self) -> impl Iterator<Item = (&'a Address, &'a Address)> {
        let formerly = &self.resource.formerly;
        formerly
            .iter()
            .zip(formerly.iter().skip(1).chain([self.address]))
    }

    /// Its address, and those that it had before.
    pub fn lineage(self) -> impl Iterator<Item = &'a Address> {
        self.resource.formerly.iter().chain([self.address])
    }

    /// Every resource that it refers to.
    pub fn dependencies(self) -> impl Iterator<Item = Address> + 'a {
        let arguments = self.resource.args.values();
        arguments.flat_map(move |fingerprint| fingerprint.addresses(self.address))
    }

    /// Whether it refers to `used`, in an argument that `users` gives for its type.
    pub fn uses(self, used: &Address, users: &Users) -> bool {
        let Some(paths) = users.get(self.address.resource_type().as_str()) else {
            return false;
        };
        self.args.iter().any(|(path, fingerprint)| {
            providers::covers(paths, path)
                && fingerprint.addresses(self.address).any(|it| it == *used)
        })
    }
}

impl<'a> From<(&'a Address, &'a Resource)> for Located<'a> {
    fn from((address, resource): (&'a Address, &'a Resource)) -> Self {
        Self { address, resource }
    }
}

impl Deref for Located<'_> {
    type Target = Resource;

    fn deref(&self) -> &Resource {
        self.resource
    }
}
