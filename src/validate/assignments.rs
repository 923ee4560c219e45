//! What one body sets: a resource as it is rendered, a nested block, or a map.

use crate::hcl::{LINK_START, Statement};
use crate::render::Part;
use crate::source::Span;
use crate::yaml::{Node, Pair, Type, Value};

/// One argument, or all the blocks of one name.
pub(super) struct Assignment<'a> {
    pub name: &'a str,
    pub is_block: bool,
    /// `None` for what a template rendered.
    pub written: Option<&'a Pair>,
    /// Only the engine knows whether it has a value.
    pub may_be_null: bool,
}

impl<'a> Assignment<'a> {
    fn written(pair: &'a Pair, is_block: bool) -> Self {
        Self {
            name: &pair.key,
            is_block,
            written: Some(pair),
            may_be_null: may_be_null(&pair.value),
        }
    }

    pub fn span(&self) -> Option<Span> {
        self.written.map(|pair| pair.span)
    }
}

/// The arguments and blocks of a part. `fields` are those of its item.
pub(super) fn in_part<'a>(part: &'a Part, fields: &'a Node) -> Vec<Assignment<'a>> {
    let mut all: Vec<Assignment> = Vec::new();
    for statement in &part.block.body {
        let (name, is_block, may_be_null) = match statement {
            Statement::Argument { name, code } => (name.as_str(), false, code.contains("null")),
            Statement::Block(block) if block.kind == "dynamic" => (block.name(), true, true),
            Statement::Block(block) => (block.kind.as_str(), true, false),
            Statement::Comment(_) | Statement::Blank => continue,
        };
        if is_meta(name) || all.iter().any(|other| other.name == name) {
            continue;
        }
        let written = part.written(name).or_else(|| name_key(part, fields, name));
        all.push(match written {
            Some(pair) => Assignment {
                name,
                ..Assignment::written(pair, is_block)
            },
            None => Assignment {
                name,
                is_block,
                written: None,
                may_be_null,
            },
        });
    }
    all
}

/// A nested block has its own blocks under the key `blocks`.
pub(super) fn in_block(body: &Node) -> Vec<Assignment<'_>> {
    let mut all: Vec<Assignment> = Vec::new();
    for pair in body.pairs_of("blocks") {
        if !pair.value.one_or_many().is_empty() {
            all.push(Assignment::written(pair, true));
        }
    }
    for pair in body.pairs() {
        let mut blocks = body.all_pairs_of("blocks").iter();
        if &*pair.key != "blocks" && blocks.all(|block| block.key != pair.key) {
            all.push(Assignment::written(pair, false));
        }
    }
    all
}

pub(super) fn in_map(map: &Node) -> Vec<Assignment<'_>> {
    let pairs = map.pairs();
    pairs.map(|pair| Assignment::written(pair, false)).collect()
}

/// The key that gave a raw entry its `name` argument, which not every type has.
fn name_key<'a>(part: &Part, fields: &'a Node, argument: &str) -> Option<&'a Pair> {
    let is_raw = fields.text_of("type") == Some(part.resource_type().as_str());
    if argument != "name" || !is_raw {
        return None;
    }
    fields.pair("name").or(fields.pair("existing"))
}

/// These are the engine's, and no provider's. `render` refuses those that the user may not set.
fn is_meta(name: &str) -> bool {
    matches!(
        name,
        "count"
            | "for_each"
            | "provider"
            | "providers"
            | "depends_on"
            | "lifecycle"
            | "provisioner"
            | "connection"
    )
}

/// True of an `{hcl}`. A `{ref}` and a `{format}` hold a link, and are meant to have a value.
/// A `{json}` always has one.
fn may_be_null(value: &Node) -> bool {
    matches!(&value.value, Value::Scalar(code, Type::Code)
        if !code.contains(LINK_START) && !code.starts_with("jsonencode("))
}
