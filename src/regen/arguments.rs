//! Takes the fingerprints of a rendered block's arguments.
//!
//! Users' locks hold these, so the text that is digested must stay as it is for the same code.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use smol_str::SmolStr;

use crate::hcl::{self, Block};
use crate::lock::{self, Dependence, Fingerprint};
use crate::names::{Address, joined};
use crate::providers::{self, Rule};
use crate::render::{self, Draft, Part, Referent, Remote, Role};

/// For each `existing` item, by its index, the resources of another stack that it finds.
pub type Found = HashMap<usize, Vec<Address>>;

/// How far arguments that repeat other arguments are followed.
const DEPTH: usize = 16;

/// The fingerprint of each argument by its path, and of the number of blocks under `NAME.#`.
pub(super) fn fingerprints(
    draft: &Draft,
    part: &Part,
    address: &Address,
    found: &Found,
) -> BTreeMap<SmolStr, Fingerprint> {
    let mut flattened = Flattened {
        apart: render::ignored_in_one_block(part),
        ..Flattened::default()
    };
    flattened.add(&part.block, "", 0);
    flattened
        .codes
        .sort_by(|one, other| one.path.cmp(&other.path));
    let counts = flattened.counts.into_iter();
    let mut arguments: BTreeMap<_, _> = counts
        .map(|(path, count)| (path, Fingerprint::of_count(count)))
        .collect();
    let rule = part.rule();
    let mut reader = CodeReader::new(draft);
    for codes in flattened
        .codes
        .chunk_by(|one, other| one.path == other.path)
    {
        let path = &codes[0].path;
        let are_alike = is_in_like_blocks(rule, path);
        reader.clear();
        for run in codes.chunk_by(|one, other| are_alike && one.code == other.code) {
            // In a repeated block, it matters which of them has the value.
            reader
                .text
                .extend(std::iter::repeat_n('\n', run[0].position));
            reader.read(draft.item_of(part).place, run[0].code, 0);
        }
        let value = if rule.grows_only.iter().any(|it| it == path)
            && let Some(version) = Fingerprint::of_version(&reader.text)
        {
            version
        } else {
            Fingerprint::of_code(&reader.text)
        };
        // What a lookup finds is no part of the value, so it is noted as an argument's owner is.
        let looked_up = reader
            .lookups
            .iter()
            .filter_map(|item| found.get(item))
            .flatten();
        reader
            .dependences
            .extend(looked_up.cloned().map(Dependence::Argument));
        arguments.insert(
            path.clone(),
            value.depending_on(&reader.dependences, address),
        );
    }
    arguments
}

/// The same without what each depends on, which differs from stack to stack.
pub fn argument_values(draft: &Draft, part: &Part) -> BTreeMap<String, String> {
    let all = fingerprints(draft, part, &draft.address_of(part), &Found::new()).into_iter();
    all.map(|(path, fingerprint)| (path.into(), fingerprint.value().to_owned()))
        .collect()
}

/// The fingerprint of a value from a needed stack.
pub(super) fn of_remote(draft: &Draft, remote: &Remote) -> Fingerprint {
    let mut reader = CodeReader::new(draft);
    reader.read_remote(remote, 0);
    Fingerprint::of_code(&reader.text).depending_on(&reader.dependences, &remote.offer.address)
}

/// Blocks that are all alike differ only by their number, which has a fingerprint of its own.
fn is_in_like_blocks(rule: &Rule, path: &str) -> bool {
    let mut blocks = rule.counted_by.keys();
    blocks.any(|blocks| providers::is_within(path, blocks))
}

/// A block's arguments, and those of the blocks in it, by path.
#[derive(Default)]
struct Flattened<'a> {
    codes: Vec<FlatArgument<'a>>,
    counts: BTreeMap<SmolStr, usize>,
    /// Arguments of one block that get a fingerprint of their own, so that an edit of the same
    /// argument in another block is told from theirs.
    apart: Vec<&'a str>,
}

struct FlatArgument<'a> {
    path: SmolStr,
    /// That of its block, among the blocks of that name.
    position: usize,
    code: &'a str,
}

impl<'a> Flattened<'a> {
    /// `depends_on` and `lifecycle` are left out, since they never reach the cloud.
    fn add(&mut self, block: &'a Block, prefix: &str, position: usize) {
        for (name, code) in block.arguments() {
            if !prefix.is_empty() || name != "depends_on" {
                let path = self.path(prefix, position, name);
                self.codes.push(FlatArgument {
                    path,
                    position,
                    code,
                });
            }
        }
        for nested in block.blocks().filter(|nested| nested.kind != "lifecycle") {
            let prefix = joined([prefix, &nested.kind, "."]);
            let count = self.counts.entry(joined([&prefix, "#"])).or_default();
            let position = *count;
            *count += 1;
            self.add(nested, &prefix, position);
        }
    }

    fn path(&self, prefix: &str, position: usize, name: &str) -> SmolStr {
        let own = || format!("{prefix}{position}.{name}");
        let mut apart = self.apart.iter().map(|path| providers::dotted(path));
        let found = apart.find(|path| *path == own());
        found.map_or_else(|| joined([prefix, name]), SmolStr::from)
    }
}

/// Follows code through wires and variables, to text in which no address is left.
struct CodeReader<'a> {
    draft: &'a Draft<'a>,
    text: String,
    dependences: Vec<Dependence>,
    /// The items whose data sources were read.
    lookups: BTreeSet<usize>,
}

impl<'a> CodeReader<'a> {
    fn new(draft: &'a Draft<'a>) -> Self {
        Self {
            draft,
            text: String::with_capacity(128),
            dependences: Vec::new(),
            lookups: BTreeSet::new(),
        }
    }

    fn clear(&mut self) {
        self.text.clear();
        self.dependences.clear();
        self.lookups.clear();
    }

    /// `code` stands in the module of `place`.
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
                Referent::Remote(remote) => self.read_remote(remote, depth),
                Referent::Variable(name) => self.read_variable(name, traversal.text),
                Referent::Other => self.text += traversal.text,
            }
        }
        self.text += &code[copied..];
    }

    /// It reads as it would in its own stack, so an entry that moves there changes no value.
    fn read_remote(&mut self, remote: &Remote, depth: usize) {
        let lender = &self.draft.needed[remote.need];
        let mut reader = CodeReader::new(lender);
        reader.read(
            lender.item_of(&lender.parts[remote.part]).place,
            &remote.code,
            depth + 1,
        );
        self.text += &reader.text;
        let dependences = reader.dependences.into_iter();
        self.dependences
            .extend(dependences.map(|it| it.in_stack(&lender.stack.key)));
    }

    /// A variable stands for its default, so that a new default is a change.
    fn read_variable(&mut self, name: &str, traversal: &str) {
        let variable = self.draft.variables.get(name);
        let default = variable.and_then(|variable| variable.get("default"));
        self.text += &default.map_or(traversal.into(), hcl::compact);
        self.text += &traversal["var.".len() + name.len()..];
    }

    fn read_part(&mut self, part: &Part, attributes: &str, depth: usize) {
        let argument = repeated_argument(part, attributes).filter(|_| depth < DEPTH);
        if part.role == Role::Lookup {
            self.lookups.insert(part.item);
        }
        if part.role == Role::Managed {
            let address = self.draft.address_of(part);
            self.dependences.push(match argument {
                Some(_) => Dependence::Argument(address),
                None => Dependence::Attribute(address),
            });
        } else if argument.is_none() && depth < DEPTH {
            self.read_lookup(part, depth);
        }
        match argument {
            Some(code) => self.read(self.draft.item_of(part).place, code, depth + 1),
            None => self.text.extend(["@.", attributes]),
        }
    }

    fn read_lookup(&mut self, part: &Part, depth: usize) {
        let place = self.draft.item_of(part).place;
        let mut lookup = Self::new(self.draft);
        // Every argument is followed, so a lookup uses up the depth faster.
        part.block
            .each_code(&mut |code| lookup.read(place, code, depth + DEPTH / 4));
        self.dependences.push(Dependence::Lookup {
            resource_type: part.resource_type(),
            digest: lock::digest(&lookup.text),
        });
        let read_after = lookup
            .dependences
            .into_iter()
            .filter_map(Dependence::into_address);
        self.dependences
            .extend(read_after.map(Dependence::ThroughLookup));
    }
}

/// The code of the argument that these attributes only repeat, if it is simple enough to follow.
fn repeated_argument<'a>(part: &'a Part, attributes: &str) -> Option<&'a str> {
    let repeats = part.rule().repeats.get(attributes);
    let code = part.block.get(repeats.map_or(attributes, String::as_str))?;
    (!part.is_module_call() && hcl::traversals(code).len() <= 1).then_some(code)
}
