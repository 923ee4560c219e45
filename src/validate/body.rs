//! Walks what a part sets, down through blocks and maps, beside the fields that its shape has.

use super::assignments::{self, Assignment};
use super::checked::Checked;
use super::{relations, values};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, nearest};
use crate::providers::{self, Field, Fields, Shape, Syntax, ValueType};
use crate::source::Span;
use crate::yaml::{Node, Pair, Value};

pub(super) fn check(checked: &Checked, shape: &Shape, diagnostics: &mut Diagnostics) {
    let mut walk = Walk {
        checked,
        shape,
        diagnostics,
    };
    let body = Body {
        path: "",
        span: checked.item.span,
        fields: &shape.fields,
        kind: BodyKind::Block,
    };
    walk.body(
        &body,
        &assignments::in_part(checked.part, &checked.item.fields),
    );
}

/// The resource itself, or one block or map inside it.
struct Body<'a> {
    /// Such as `network.fixed_ip`. Empty for the resource.
    path: &'a str,
    /// Where to say that something is missing.
    span: Span,
    fields: &'a Fields,
    kind: BodyKind,
}

#[derive(Clone, Copy, PartialEq)]
enum BodyKind {
    Block,
    Map,
    /// An item of a list of objects, written as a block. The engine fills in what it leaves out.
    ItemAsBlock,
}

impl Body<'_> {
    fn path_of(&self, name: &str) -> String {
        match self.path {
            "" => name.to_owned(),
            outer => format!("{outer}.{name}"),
        }
    }

    fn settable(&self) -> impl Iterator<Item = &str> {
        let settable = self.fields.iter().filter(|(_, field)| field.is_settable());
        settable.map(|(name, _)| name.as_str())
    }
}

struct Walk<'a> {
    checked: &'a Checked<'a>,
    shape: &'a Shape,
    diagnostics: &'a mut Diagnostics,
}

impl Walk<'_> {
    fn body(&mut self, body: &Body, all: &[Assignment]) {
        // The fields that misspelt names stand for are not reported as missing too.
        let mut meant = Vec::new();
        for given in all {
            let Some(pair) = given.written else {
                continue;
            };
            match body.fields.get(given.name) {
                Some(field) => self.field(body, given, pair, field),
                None if self.shape.partial => {}
                None => {
                    meant.extend(nearest(given.name, body.settable()));
                    self.unknown(body, given, pair);
                }
            }
        }
        for (name, field) in body.fields {
            let is_needed = field.required && body.kind != BodyKind::ItemAsBlock;
            if is_needed
                && all.iter().all(|given| given.name != name)
                && !meant.contains(&name.as_str())
            {
                self.missing(body, name, field);
            }
        }
        if meant.is_empty() {
            let owner = self.owner(body);
            for broken in relations::check(body.fields, all, &owner, body.span) {
                let paths = broken.names.iter().map(|name| body.path_of(name));
                self.report(self.checked.by_behaviour(broken.problem), paths);
            }
        }
    }

    fn field(&mut self, body: &Body, given: &Assignment, pair: &Pair, field: &Field) {
        let (name, path) = (given.name, body.path_of(given.name));
        if !field.is_settable() {
            let message = format!("the provider works out `{path}`, so it cannot be set");
            let help = match &*pair.key {
                "existing" => "write `existing: true`, and search by `args`",
                _ => "remove it; a `{ref}` can read it",
            };
            let problem = error(Code::ComputedAttribute, message).at(pair.span);
            self.report(self.checked.with_origin(problem.help(help)), [path]);
        } else if given.is_block && (field.is_block() || self.may_be_blocks(field)) {
            self.blocks(&path, pair, field);
        } else if given.is_block {
            let message = format!("`{path}` is an argument, not a block");
            let help = match body.path {
                "" => format!("move `{name}` under `args`"),
                _ => format!("move `{name}` out of this `blocks`"),
            };
            let problem = error(Code::ArgumentOrBlock, message).at(pair.span);
            self.report(problem.help(help), [path]);
        } else if field.is_block() {
            let message = format!("`{path}` is a block, not an argument");
            let help = match body.path {
                "" => format!("move `{name}` under `blocks`"),
                outer => format!("move `{name}` under a `blocks` key inside `{outer}`"),
            };
            let problem = error(Code::ArgumentOrBlock, message).at(pair.span);
            self.report(problem.help(help), [path]);
        } else if *pair.key == *name {
            self.value(&path, &pair.value, &field.value_type, field);
        }
    }

    /// The engines take blocks for a list of objects, in a type that has no nested attributes.
    fn may_be_blocks(&self, field: &Field) -> bool {
        let (ValueType::List(item) | ValueType::Set(item)) = &field.value_type else {
            return false;
        };
        **item == ValueType::Object && !has_nested_attributes(&self.shape.fields)
    }

    fn blocks(&mut self, path: &str, pair: &Pair, field: &Field) {
        let mut blocks: Vec<&Node> = pair.value.one_or_many().iter().collect();
        blocks.retain(|block| block.is_map());
        let most = match field.value_type {
            ValueType::Object => Some(1),
            _ => field.max_items,
        };
        if let Some(most) = most
            && let Some(extra) = blocks.get(most)
        {
            let message = format!("there are too many `{path}` blocks");
            let problem = error(Code::InvalidValue, message).at(extra.span);
            self.report(problem.help(format!("give at most {most}")), [path]);
        } else if blocks.len() < field.min_items {
            let message = format!("there are too few `{path}` blocks");
            let problem = error(Code::MissingArgument, message).at(pair.span);
            let help = format!("give at least {}", field.min_items);
            self.report(problem.help(help), [path]);
        }
        let kind = match field.syntax {
            Syntax::Block => BodyKind::Block,
            Syntax::Attribute | Syntax::Nested => BodyKind::ItemAsBlock,
        };
        for block in blocks {
            let body = Body {
                path,
                span: block.span,
                fields: &field.fields,
                kind,
            };
            self.body(&body, &assignments::in_block(block));
        }
    }

    /// A value of `field`, or an item of one, which must be of the `wanted` type.
    fn value(&mut self, path: &str, node: &Node, wanted: &ValueType, field: &Field) {
        match (wanted, &node.value) {
            (ValueType::List(item) | ValueType::Set(item), Value::List(items)) => {
                for node in items.iter() {
                    self.value(path, node, item, field);
                }
            }
            (ValueType::Map(item), Value::Map(_)) => {
                for pair in node.pairs() {
                    self.value(path, &pair.value, item, field);
                }
            }
            (ValueType::Object, Value::Map(_)) => {
                let body = Body {
                    path,
                    span: node.span,
                    fields: &field.fields,
                    kind: BodyKind::Map,
                };
                self.body(&body, &assignments::in_map(node));
            }
            _ => {
                if let Some(problem) = values::check_type(path, node, wanted, field) {
                    self.report(problem, [path]);
                } else if let Some(problem) = values::check_range(path, node, field) {
                    self.report(self.checked.by_behaviour(problem), [path]);
                }
            }
        }
    }

    fn unknown(&mut self, body: &Body, given: &Assignment, pair: &Pair) {
        let (name, path) = (given.name, body.path_of(given.name));
        let noun = match body.kind {
            BodyKind::Map => "attribute",
            _ if given.is_block => "block",
            _ => "argument",
        };
        let message = format!("{} has no {noun} `{name}`", self.owner(body));
        let mut problem = error(Code::UnknownArgument, message).at(pair.span);
        problem = match providers::argument_successor(&self.checked.resource_type, &path) {
            Some(successor) => problem.help(format!("it was removed in favour of {successor}")),
            None if &*pair.key == "existing" => problem.help(format!(
                "write `existing: true`, and search by `args`: {}",
                list(body.settable())
            )),
            None => problem.suggest(name, body.settable()),
        };
        if body.kind == BodyKind::Map {
            problem = problem.note("the engine would drop it without a word");
        }
        self.report(self.checked.with_origin(problem), [path]);
    }

    fn missing(&mut self, body: &Body, name: &str, field: &Field) {
        let message = format!("{} needs `{name}`", self.owner(body));
        let help = match (body.path, field.is_block()) {
            ("", true) => format!("add `{name}` under `blocks`"),
            (_, true) => format!("add `{name}` under a `blocks` key here"),
            ("", false) => format!(
                "add `{name}` under `args`: {}",
                values::noun(&field.value_type)
            ),
            (_, false) => format!("add `{name}`: {}", values::noun(&field.value_type)),
        };
        // It may be missing because `null` took it out.
        let unset = self
            .checked
            .part
            .written(name)
            .filter(|_| body.path.is_empty());
        let span = unset.map_or(body.span, |pair| pair.span);
        let problem = error(Code::MissingArgument, message).at(span).help(help);
        self.report(problem, [body.path_of(name)]);
    }

    /// What a message calls the body.
    fn owner(&self, body: &Body) -> String {
        match body.path {
            "" => self.checked.name(),
            path => format!("`{path}` of {}", self.checked.name()),
        }
    }

    fn report<T: AsRef<str>>(&mut self, problem: Diagnostic, paths: impl IntoIterator<Item = T>) {
        let held = self.checked.part.held().arguments(paths);
        self.diagnostics.push(problem.unless_held(held));
    }
}

fn has_nested_attributes(fields: &Fields) -> bool {
    let mut fields = fields.values();
    fields.any(|field| field.syntax == Syntax::Nested || has_nested_attributes(&field.fields))
}
