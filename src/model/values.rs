//! Works out `{file}`, `{ref}`, `{format}`, `{json}` and `{hcl}`, and has each key linked.
//!
//! Only these make code. Every other value stays text.

mod linking;

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::borrowed::Borrower;
use super::files::Files;
use super::finder::Finder;
use super::format::{self, BuiltIns};
use super::item::Item;
use super::json;
use super::links::Links;
use super::listed::Listed;
use super::miss::Miss;
use super::stack::Stack;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl;
use crate::schema::KeyField;
use crate::source::Span;
use crate::yaml::{Node, Pair, Type, Value};

/// `None` past a limit.
pub(super) fn evaluate(
    stacks: &mut [Stack],
    files: &mut Files,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let mut listed = Listed::default();
    let links: Vec<Links> = stacks.iter().map(Links::new).collect();
    let mut all = Vec::new();
    for (own, stack) in stacks.iter().enumerate() {
        diagnostics.in_stack(&stack.key, stack.span, stack.node.span, |diagnostics| {
            let evaluator = Evaluator {
                stack,
                finder: Finder {
                    stacks,
                    links: &links,
                    own,
                },
                borrower: Borrower::new(stack),
                owner: Owner::Output,
                files,
                listed: &mut listed,
                diagnostics,
            };
            all.push(evaluator.all());
        });
    }
    let stacks_with_values = stacks.iter_mut().zip(all);
    let borrowers: Vec<Borrower> = stacks_with_values
        .map(|(stack, evaluated)| evaluated.store_in(stack))
        .collect();
    for (index, borrower) in borrowers.into_iter().enumerate() {
        stacks[index].borrowed = borrower.copies(&stacks[index], stacks);
    }
    (!listed.are_too_many()).then_some(())
}

/// One stack's values, worked out.
struct Evaluated {
    fields: Vec<Node>,
    outputs: Vec<Pair>,
    providers: Vec<Pair>,
    variables: Vec<Pair>,
    provider_args: BTreeMap<SmolStr, Node>,
    projects: BTreeMap<SmolStr, Node>,
    borrower: Borrower,
}

impl Evaluated {
    fn store_in(self, stack: &mut Stack) -> Borrower {
        for (item, fields) in stack.items.iter_mut().zip(self.fields) {
            item.is_broken |= fields.holds_invalid();
            item.fields = fields;
        }
        stack.outputs = self.outputs;
        stack.providers = self.providers;
        stack.variables = self.variables;
        stack.provider_args = self.provider_args;
        stack.projects = self.projects;
        self.borrower
    }
}

/// What a value belongs to, which decides what it may refer to.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Item(&'a Item),
    Output,
    /// It is set up before any resource of its stack, so it can refer only to a needed stack.
    Provider,
    Variable,
}

struct Evaluator<'a, 'b> {
    stack: &'a Stack,
    finder: Finder<'a>,
    borrower: Borrower,
    owner: Owner<'a>,
    files: &'a mut Files<'b>,
    listed: &'a mut Listed,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Evaluator<'a, '_> {
    fn all(mut self) -> Evaluated {
        let stack = self.stack;
        let fields = stack.items.iter().map(|item| self.fields(item)).collect();
        self.owner = Owner::Output;
        let outputs = self.pairs(&stack.outputs);
        self.owner = Owner::Variable;
        let variables = stack.variables.iter().map(|it| self.variable(it)).collect();
        self.owner = Owner::Provider;
        let providers = self.pairs(&stack.providers);
        let mut provider_args = BTreeMap::new();
        let mut projects = BTreeMap::new();
        for account in stack.accounts() {
            if let Some(project) = account.node.get("project").filter(|it| it.has("ref")) {
                projects.insert(account.key.clone(), self.value(project));
            }
            if let Some(args) = account.node.get("provider_args") {
                provider_args.insert(account.key.clone(), self.value(args));
            }
        }
        Evaluated {
            fields,
            outputs,
            providers,
            variables,
            provider_args,
            projects,
            borrower: self.borrower,
        }
    }

    fn pairs(&mut self, pairs: &[Pair]) -> Vec<Pair> {
        let mut evaluated = pairs.to_vec();
        for pair in &mut evaluated {
            pair.value = self.value(&pair.value);
        }
        evaluated
    }

    fn variable(&mut self, variable: &Pair) -> Pair {
        let is_text = variable
            .value
            .text_of("type")
            .is_none_or(|it| it == "string");
        let value = variable.value.map_children(|pair, value| match pair {
            Some(pair) if is_text && &*pair.key == "default" => self.text(value),
            _ => self.value(value),
        });
        Pair {
            value,
            ..variable.clone()
        }
    }

    fn fields(&mut self, item: &'a Item) -> Node {
        self.owner = Owner::Item(item);
        let is_existing = item.is_existing() && item.kind.lookup;
        item.fields.map_children(|pair, value| {
            let field = pair.map_or("", |pair| &pair.key);
            if !matches!(field, "name" | "existing") {
                format::warn_of_placeholders(value, self.diagnostics);
            }
            // What is only looked up has no use for the keys that defaults gave it.
            if is_existing && !matches!(field, "args" | "blocks") && holds_unresolved(value) {
                value.with(Value::Null)
            } else if field == "source"
                && let Some(path) = local_path(value)
            {
                let source = self.files.module(path, value.span);
                self.settled(value, source.map(|path| Node::from(path).value))
            } else if item.kind.paths.iter().any(|name| name == field)
                && let Some(path) = value.text()
            {
                value.with(Node::from(self.files.path(path, value.span)).value)
            } else {
                self.value(value)
            }
        })
    }

    fn value(&mut self, node: &Node) -> Node {
        let result = match (&node.value, self.owner) {
            (Value::Scalar(text, Type::Key(schema)), Owner::Item(item)) => {
                self.key(text, KeyField(schema), item, node.span)
            }
            (Value::Computed(_), _) if node.holds_invalid() => Err(Miss::AlreadyReported),
            (Value::Computed(_), _) => self.computed(node),
            (Value::List(items), _) if holds_unresolved(node) => Ok(self.list(items)),
            _ if holds_unresolved(node) => return node.map_children(|_, child| self.value(child)),
            _ => return node.clone(),
        };
        self.settled(node, result)
    }

    /// A raw value in a place where text is wanted, and so no map.
    fn text(&mut self, node: &Node) -> Node {
        let Some(content) = json::content(node) else {
            return self.value(node);
        };
        let result = self.json(content);
        self.settled(node, result)
    }

    /// A `*` among the items adds one for each copy.
    fn list(&mut self, items: &[Node]) -> Value {
        let mut all = Vec::with_capacity(items.len());
        for item in items {
            let value = self.value(item);
            match item.value {
                Value::Computed(_) => all.extend_from_slice(value.one_or_many()),
                _ => all.push(value),
            }
        }
        Value::List(all.into())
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
            let message =
                "a value is one of `{file}`, `{ref}`, `{format, with}`, `{json}` and `{hcl}`";
            return Err(invalid(message, node.span));
        };
        if &**key == "format" {
            return self.format(value, node.all_pairs_of("with"));
        }
        if &**key == "json" {
            return self.json(value);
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
            _ => self.reference(text, value.span, node),
        }
    }

    fn json(&mut self, content: &Node) -> Result<Value, Miss> {
        format::warn_of_placeholders(content, self.diagnostics);
        let content = self.value(content);
        match self.owner {
            Owner::Variable => json::written_out(&content),
            _ => json::encoded(&content),
        }
    }

    fn format(&mut self, format: &Node, with: &[Pair]) -> Result<Value, Miss> {
        // This is how to say that text is wanted, where nothing else does.
        if let Some(content) = json::content(format) {
            format::check_none_given(with)?;
            return self.json(content);
        }
        let format = self.value(format);
        format::text_of(&format)?;
        let mut with = with.to_vec();
        for pair in &mut with {
            pair.value = self.text(&pair.value);
        }
        format::fill(&format, &with, &self.built_ins(), self.files)
    }

    fn built_ins(&self) -> BuiltIns<'a> {
        let item = match self.owner {
            Owner::Item(item) => Some(item),
            Owner::Output | Owner::Provider | Owner::Variable => None,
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
