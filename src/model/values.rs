//! Works out `{file}`, `{ref}`, `{format}` and `{hcl}`, and links each key to its item.
//!
//! Only these four make code. Every other value stays text.

use std::collections::HashMap;

use super::files::Files;
use super::format::{self, BuiltIns};
use super::item::Item;
use super::link_code::link_code;
use super::links::Links;
use super::miss::Miss;
use super::stack::Stack;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl;
use crate::names::Reference;
use crate::source::Span;
use crate::yaml::{Node, Pair, Type, Value};

pub(super) fn evaluate(stack: &mut Stack, files: &mut Files, diagnostics: &mut Diagnostics) {
    let mut evaluator = Evaluator {
        stack,
        links: Links::new(stack),
        owner: Owner::Output,
        files,
        diagnostics,
    };

    let fields: Vec<Node> = stack
        .items
        .iter()
        .map(|item| evaluator.fields(item))
        .collect();
    evaluator.owner = Owner::Output;
    let outputs = evaluator.pairs(&stack.outputs);
    evaluator.owner = Owner::Setting;
    let providers = evaluator.pairs(&stack.providers);
    let variables = evaluator.pairs(&stack.variables);
    let mut provider_args = HashMap::new();
    for account in stack.accounts() {
        if let Some(args) = account.node.get("provider_args") {
            provider_args.insert(account.key.clone(), evaluator.value(args));
        }
    }

    for (item, fields) in stack.items.iter_mut().zip(fields) {
        item.is_broken |= fields.holds_invalid();
        item.fields = fields;
    }
    stack.outputs = outputs;
    stack.providers = providers;
    stack.variables = variables;
    stack.provider_args = provider_args;
}

/// What a value belongs to, which decides what it may refer to.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Item(&'a Item),
    Output,
    /// A provider or a variable. These are set up before any resource.
    Setting,
}

struct Evaluator<'a, 'b> {
    stack: &'a Stack,
    links: Links<'a>,
    owner: Owner<'a>,
    files: &'a mut Files<'b>,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Evaluator<'a, '_> {
    fn pairs(&mut self, pairs: &[Pair]) -> Vec<Pair> {
        let mut evaluated = pairs.to_vec();
        for pair in &mut evaluated {
            pair.value = self.value(&pair.value);
        }
        evaluated
    }

    fn fields(&mut self, item: &'a Item) -> Node {
        self.owner = Owner::Item(item);
        let is_existing = item.is_existing();
        item.fields.map_children(|pair, value| {
            let field = pair.map_or("", |pair| &pair.key);
            // What is only looked up has no use for the keys that defaults gave it.
            if is_existing && !matches!(field, "args" | "blocks") && holds_unresolved(value) {
                value.with(Value::Null)
            } else if field == "source"
                && let Some(path) = local_path(value)
            {
                let source = self.files.module(path, value.span);
                self.settled(value, source.map(|path| Node::from(path).value))
            } else {
                self.value(value)
            }
        })
    }

    fn value(&mut self, node: &Node) -> Node {
        let result = match (&node.value, self.owner) {
            (Value::Scalar(text, Type::Key(kinds)), Owner::Item(item)) => {
                let kinds: Vec<&str> = kinds.iter().filter_map(|kind| kind.as_str()).collect();
                let found = self.links.key(text, &kinds, item, node.span);
                found.map(|index| Value::Scalar(text.clone(), Type::Link(index)))
            }
            (Value::Computed(_), _) if node.holds_invalid() => Err(Miss::AlreadyReported),
            (Value::Computed(_), _) => self.computed(node),
            _ if holds_unresolved(node) => return node.map_children(|_, child| self.value(child)),
            _ => return node.clone(),
        };
        self.settled(node, result)
    }

    /// The node with its value, or marked invalid once its error is reported.
    fn settled(&mut self, node: &Node, result: Result<Value, Miss>) -> Node {
        node.with(result.unwrap_or_else(|miss| {
            miss.report(self.diagnostics);
            Value::Invalid
        }))
    }

    fn computed(&mut self, node: &Node) -> Result<Value, Miss> {
        let Some(Pair { key, value, .. }) = operation(node) else {
            let message = "a value is one of `{file}`, `{ref}`, `{format, with}` and `{hcl}`";
            return Err(invalid(message, node.span));
        };
        if &**key == "format" {
            return self.format(value, node.all_pairs_of("with"));
        }
        let Some(text) = value.text() else {
            return Err(invalid(&format!("`{key}` must be text"), value.span));
        };
        match &**key {
            "file" => Ok(Value::Scalar(
                self.files.text(text, value.span)?,
                Type::Text,
            )),
            "hcl" => expression(text, value.span),
            _ => self.reference(text, value.span),
        }
    }

    fn reference(&mut self, text: &str, span: Span) -> Result<Value, Miss> {
        let from = match self.owner {
            Owner::Item(item) => Some(item),
            Owner::Output => None,
            Owner::Setting => {
                return Err(invalid(
                    "a provider or a variable cannot refer to an entry",
                    span,
                ));
            }
        };
        let Some(reference) = Reference::parse(text) else {
            return Err(invalid(
                "a reference is `KIND.KEY[@SITE][.PART].ATTRIBUTE`",
                span,
            ));
        };
        let (index, path) = self.links.reference(&reference, from, span)?;
        Ok(Node::code(&link_code(index, &path)).value)
    }

    fn format(&mut self, format: &Node, with: &[Pair]) -> Result<Value, Miss> {
        let format = self.value(format);
        format::text_of(&format)?;
        let with = self.pairs(with);
        format::fill(&format, &with, &self.built_ins(), self.files)
    }

    fn built_ins(&self) -> BuiltIns<'a> {
        let item = match self.owner {
            Owner::Item(item) => Some(item),
            Owner::Output | Owner::Setting => None,
        };
        let place = item.map(|item| &self.stack.places[item.place]);
        [
            ("stack", Some(&self.stack.key)),
            ("account", place.map(|place| &*place.account.key)),
            ("region", place.and_then(|place| place.region_name())),
            ("copy", item.and_then(|item| item.copy.as_deref())),
        ]
    }
}

/// The one key that says what a computed value is. `with` may stand only beside `format`.
fn operation(node: &Node) -> Option<&Pair> {
    if node.has("with") && !node.has("format") {
        return None;
    }
    let mut pairs = node.pairs().filter(|pair| &*pair.key != "with");
    let first = pairs.next()?;
    pairs.next().is_none().then_some(first)
}

fn expression(text: &str, span: Span) -> Result<Value, Miss> {
    match hcl::expression(text) {
        Ok(code) => Ok(Node::code(&code).value),
        Err(cause) => {
            let message = format!("this is not an HCL expression: {cause}");
            Err(error(Code::InvalidHcl, message).at(span).into())
        }
    }
}

fn invalid(message: &str, span: Span) -> Miss {
    error(Code::InvalidValue, message).at(span).into()
}

/// A module's `source`, if it is a folder and not the address of a registry or a repository.
fn local_path(source: &Node) -> Option<&str> {
    source
        .text()
        .filter(|path| path.starts_with("./") || path.starts_with("../"))
}

fn holds_unresolved(node: &Node) -> bool {
    node.find(&mut |node| {
        matches!(
            node.value,
            Value::Computed(_) | Value::Scalar(_, Type::Key(_))
        )
    })
    .is_some()
}
