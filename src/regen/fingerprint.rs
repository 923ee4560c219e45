//! An argument's value, in a form that survives renames and holds no secret.
//!
//! It is a digest of the code with its references blanked, then those references:
//!
//! | word | the value depends on |
//! |---|---|
//! | `ADDRESS` | an attribute that the cloud gives that resource, so it changes when that is replaced |
//! | `=ADDRESS` | an argument of that resource, whose own value is in the digest |
//! | `?TYPE:DIGEST` | a data source with these arguments |
//! | `~ADDRESS` | a data source that is read again whenever that resource changes |
//!
//! An address in the same module is written without the module.

use std::collections::BTreeMap;

use crate::hcl::{self, Block};
use crate::names::Address;
use crate::render::{Draft, Part, Referent, Role};
use crate::{lock, providers};

/// How far arguments that repeat other arguments are followed.
const DEPTH: usize = 16;

pub(super) fn arguments(draft: &Draft, part: &Part) -> BTreeMap<String, String> {
    let mut codes: BTreeMap<String, Vec<(usize, &str)>> = BTreeMap::new();
    let mut arguments = BTreeMap::new();
    flatten(&part.block, "", 0, &mut codes, &mut arguments);
    let home = draft.item_of(part).place;
    let rule = part.rule();
    let mut reader = Reader {
        draft,
        home,
        text: String::new(),
        references: String::new(),
    };
    for (path, mut codes) in codes {
        if rule
            .counted_by
            .keys()
            .any(|blocks| providers::is_within(&path, blocks))
        {
            codes.dedup_by_key(|(_, code)| *code);
        }
        reader.text.clear();
        reader.references.clear();
        for (position, code) in codes {
            // In a repeated block, it matters which of them has the value.
            reader.text.extend(std::iter::repeat_n('\n', position));
            reader.read(home, code, 0);
        }
        let is_plain = matches!(&*reader.text, "true" | "false")
            || (reader.text.len() < 7 && reader.text.parse::<u32>().is_ok());
        let version = rule
            .grows_only
            .contains(&path)
            .then(|| hcl::unquote(&reader.text));
        let version = version.flatten().filter(|text| numbers(text).is_some());
        let value = if is_plain {
            reader.text.clone()
        } else {
            version.unwrap_or_else(|| lock::digest(&reader.text))
        };
        arguments.insert(path, value + &reader.references);
    }
    arguments
}

/// A number or a version, in a form that can be compared.
pub(super) fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split('.').map(|number| number.parse().ok()).collect()
}

/// Gathers code by path, and counts the blocks of each name under `NAME.#`.
fn flatten<'a>(
    block: &'a Block,
    prefix: &str,
    position: usize,
    codes: &mut BTreeMap<String, Vec<(usize, &'a str)>>,
    counts: &mut BTreeMap<String, String>,
) {
    for (name, code) in block
        .arguments()
        .filter(|(name, _)| !prefix.is_empty() || *name != "depends_on")
    {
        codes
            .entry([prefix, name].concat())
            .or_default()
            .push((position, code));
    }
    for nested in block.blocks().filter(|nested| nested.kind != "lifecycle") {
        let count = counts
            .entry(format!("{prefix}{}.#", nested.kind))
            .or_default();
        let position: usize = count.parse().unwrap_or(0);
        *count = (position + 1).to_string();
        flatten(
            nested,
            &format!("{prefix}{}.", nested.kind),
            position,
            codes,
            counts,
        );
    }
}

struct Reader<'a> {
    draft: &'a Draft<'a>,
    /// The place of the resource being read.
    home: usize,
    text: String,
    references: String,
}

impl Reader<'_> {
    fn read(&mut self, place: usize, code: &str, depth: usize) {
        let code = hcl::compact(code);
        let mut copied = 0;
        for traversal in hcl::traversals(&code) {
            self.text += &code[copied..traversal.range.start];
            copied = traversal.range.end;
            match self.draft.referent(place, traversal.text) {
                Referent::Wire(place, code) => self.read(place, code, depth + 1),
                Referent::Part(part, attributes) => {
                    self.read_part(&self.draft.parts[part], attributes, depth)
                }
                Referent::Variable(name) => {
                    let default = self
                        .draft
                        .variables
                        .get(name)
                        .and_then(|variable| variable.get("default"));
                    self.text += &default.map_or(traversal.text.into(), hcl::compact);
                    self.text += &traversal.text[name.len() + "var.".len()..];
                }
                Referent::Other => self.text += traversal.text,
            }
        }
        self.text += &code[copied..];
    }

    fn read_part(&mut self, part: &Part, attributes: &str, depth: usize) {
        let place = self.draft.item_of(part).place;
        let is_simple = |code: &&str| {
            depth < DEPTH && part.block.kind != "module" && hcl::traversals(code).len() <= 1
        };
        let name = part
            .rule()
            .repeats
            .get(attributes)
            .map_or(attributes, String::as_str);
        let argument = part.block.get(name).filter(is_simple);
        if part.role == Role::Managed {
            self.references += if argument.is_some() { " =" } else { " " };
            self.references += &if place == self.home {
                part.address.clone()
            } else {
                self.draft.address_of(part).to_string()
            };
        } else if argument.is_none() && depth < DEPTH {
            let mut lookup = Reader {
                text: String::new(),
                references: String::new(),
                ..*self
            };
            part.block
                .each_code(&mut |code| lookup.read(place, code, depth + DEPTH / 4));
            self.references +=
                &format!(" ?{}:{}", part.resource_type(), lock::digest(&lookup.text));
            let read_after = lookup
                .references
                .split_whitespace()
                .filter(|word| !word.starts_with('?'));
            self.references
                .extend(read_after.flat_map(|word| [" ~", word.trim_start_matches(['=', '~'])]));
        }
        match argument {
            Some(code) => self.read(place, code, depth + 1),
            None => self.text.extend(["@.", attributes]),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dependence {
    Attribute,
    Argument,
    Lookup,
    ThroughLookup,
}

/// The references in a fingerprint of the resource at `owner`: whole addresses, or `TYPE:DIGEST`.
pub(super) fn references<'a>(
    fingerprint: &'a str,
    owner: &'a Address,
) -> impl Iterator<Item = (Dependence, Address)> + 'a {
    fingerprint.split(' ').skip(1).map(move |word| {
        let (dependence, address) = match word.split_at_checked(1) {
            Some(("?", lookup)) => return (Dependence::Lookup, lookup.into()),
            Some(("=", address)) => (Dependence::Argument, address),
            Some(("~", address)) => (Dependence::ThroughLookup, address),
            _ => (Dependence::Attribute, word),
        };
        let is_whole = address.matches('.').count() > 1;
        (
            dependence,
            if is_whole {
                address.into()
            } else {
                owner.sibling(address)
            },
        )
    })
}

pub(super) fn value(fingerprint: &str) -> &str {
    fingerprint.split(' ').next().unwrap_or_default()
}

/// Every resource that one depends on.
pub(super) fn dependencies<'a>(
    address: &'a Address,
    resource: &'a lock::Resource,
) -> impl Iterator<Item = Address> + 'a {
    dependencies_in(address, resource, |_| true)
}

/// The resources that one refers to in the arguments of which `is_followed` holds.
pub(super) fn dependencies_in<'a>(
    address: &'a Address,
    resource: &'a lock::Resource,
    is_followed: impl Fn(&str) -> bool + 'a,
) -> impl Iterator<Item = Address> + 'a {
    let followed = resource
        .args
        .iter()
        .filter(move |(path, _)| is_followed(path));
    let all = followed.flat_map(move |(_, fingerprint)| references(fingerprint, address));
    all.filter(|(dependence, _)| *dependence != Dependence::Lookup)
        .map(|(_, address)| address)
}

/// Whether `user` refers to `used`, in an argument that `users` gives for its type.
pub(super) fn uses(
    user: (&Address, &lock::Resource),
    used: &Address,
    users: &providers::Users,
) -> bool {
    let Some(paths) = users.get(user.0.resource_type().as_str()) else {
        return false;
    };
    dependencies_in(user.0, user.1, |path| providers::covers(paths, path))
        .any(|other| other == *used)
}
