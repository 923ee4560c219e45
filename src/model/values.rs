//! Works out `{file}`, `{ref}`, `{format}` and `{hcl}`, and links each key to its item.
//!
//! Only these four make code. Every other value stays text.

use std::collections::HashMap;
use std::rc::Rc;

use super::links::{Links, Miss};
use super::{Item, Stack, link_code};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, leak};
use crate::folder::{self, Folder};
use crate::hcl::{self, Piece};
use crate::names::Reference;
use crate::source::{Sources, Span};
use crate::yaml::{Node, Pair, Type, Value};
use crate::{limits, secret};

/// The files that values name, each read once.
pub(super) struct Files<'a> {
    folder: &'a dyn Folder,
    sources: &'a Sources,
    read: HashMap<String, Result<Rc<str>, Box<Diagnostic>>>,
    /// The text that files and formats have added to the project.
    bytes: usize,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a dyn Folder, sources: &'a Sources) -> Self {
        Self {
            folder,
            sources,
            read: HashMap::new(),
            bytes: 0,
        }
    }

    pub fn are_too_large(&self) -> bool {
        self.bytes > limits::ITEM_BYTES
    }

    fn path(&self, written: &str, span: Span) -> String {
        folder::beside(
            self.sources
                .get(span.file)
                .map_or("", |source| &source.path),
            written,
        )
    }

    fn text(&mut self, written: &str, span: Span) -> Result<Rc<str>, Miss> {
        let (path, folder) = (self.path(written, span), self.folder);
        let read = self.read.entry(path).or_insert_with_key(|path| match folder.text(path, limits::FILE_BYTES) {
            Ok(text) => match secret::found_in(&text) {
                Some(what) => Err(leak(what, Span::NONE).note(format!("it is in {path}")).into()),
                // A checkout with CRLF must give the same code as one without.
                None => Ok(text.replace("\r\n", "\n").into()),
            },
            Err(cause) => {
                let problem = error(Code::UnreadableFile, format!("cannot read {path}: {cause}"));
                Err(problem.help(match written.starts_with('~') {
                    true => "`~` is not expanded: copy the file into the project, so that every checkout has it",
                    false => "the path is relative to the file that names it",
                }).into())
            }
        });
        let text = read
            .clone()
            .map_err(|problem| Some(Box::new(problem.at(span))))?;
        self.spend(text.len(), span)?;
        Ok(text)
    }

    /// A local module's path, made relative to the project.
    fn module(&self, written: &str, span: Span) -> Result<Value, Miss> {
        let path = self.path(written, span);
        // `.tf`, `.tf.json` and `.tofu`.
        if self
            .folder
            .find(&path, "*.t[fo]*")
            .is_ok_and(|files| files.is_empty())
        {
            let problem = error(
                Code::UnreadableFile,
                format!("there is no module in {path}"),
            )
            .at(span);
            return Err(Some(
                problem
                    .help("the path is relative to the file that names it")
                    .into(),
            ));
        }
        Ok(Node::from(format!("./{path}")).value)
    }

    fn spend(&mut self, bytes: usize, span: Span) -> Result<(), Miss> {
        let is_reported = self.are_too_large();
        self.bytes += bytes;
        if !self.are_too_large() {
            return Ok(());
        }
        let message = format!(
            "with every copy at every site, files and formats add more than {} MiB",
            limits::ITEM_BYTES >> 20
        );
        Err((!is_reported).then(|| error(Code::OverLimit, message).at(span).into()))
    }
}

pub(super) fn evaluate(stack: &mut Stack, files: &mut Files, diagnostics: &mut Diagnostics) {
    let links = Links::new(stack);
    let mut evaluator = Evaluator {
        stack,
        links: Some(&links),
        item: None,
        files,
        diagnostics,
    };
    let mut fields = Vec::new();
    for item in &stack.items {
        evaluator.item = Some(item);
        fields.push(evaluator.fields(item));
    }
    evaluator.item = None;
    let outputs = evaluator.pairs(&stack.outputs);
    // Providers and variables are set up before any resource, so they cannot refer to one.
    evaluator.links = None;
    let (providers, variables) = (
        evaluator.pairs(&stack.providers),
        evaluator.pairs(&stack.variables),
    );
    let written = stack
        .accounts()
        .filter_map(|account| Some((account.key.clone(), account.node.get("provider_args")?)));
    let provider_args = written
        .map(|(account, args)| (account, evaluator.value(args)))
        .collect();

    for (item, fields) in stack.items.iter_mut().zip(fields) {
        item.is_broken |= fields.holds_invalid();
        item.fields = fields;
    }
    (
        stack.outputs,
        stack.providers,
        stack.variables,
        stack.provider_args,
    ) = (outputs, providers, variables, provider_args);
}

struct Evaluator<'a, 'b> {
    stack: &'a Stack,
    links: Option<&'a Links<'a>>,
    /// `None` in the root module.
    item: Option<&'a Item>,
    files: &'a mut Files<'b>,
    diagnostics: &'a mut Diagnostics,
}

impl Evaluator<'_, '_> {
    fn pairs(&mut self, pairs: &[Pair]) -> Vec<Pair> {
        pairs
            .iter()
            .map(|pair| Pair {
                value: self.value(&pair.value),
                ..pair.clone()
            })
            .collect()
    }

    fn fields(&mut self, item: &Item) -> Node {
        // What is only looked up makes no use of the keys that defaults gave it.
        let is_unused =
            |value: &Node| item.is_existing() && value.find(&mut is_unresolved).is_some();
        item.fields.map_children(|pair, value| match value.text() {
            _ if is_unused(value)
                && pair.is_none_or(|pair| !matches!(&*pair.key, "args" | "blocks")) =>
            {
                value.with(Value::Null)
            }
            Some(path)
                if pair.is_some_and(|pair| &*pair.key == "source")
                    && (path.starts_with("./") || path.starts_with("../")) =>
            {
                let source = self.files.module(path, value.span);
                self.settled(value, source)
            }
            _ => self.value(value),
        })
    }

    fn value(&mut self, node: &Node) -> Node {
        let result = match (&node.value, self.links.zip(self.item)) {
            (Value::Scalar(text, Type::Key(kinds)), Some((links, item))) => {
                let kinds: Vec<&str> = kinds.iter().filter_map(|kind| kind.as_str()).collect();
                links
                    .key(text, &kinds, item, node.span)
                    .map(|index| Value::Scalar(text.clone(), Type::Link(index)))
            }
            (Value::Computed(_), _) if node.holds_invalid() => Err(None),
            (Value::Computed(_), _) => self.computed(node),
            _ if node.find(&mut is_unresolved).is_none() => return node.clone(),
            _ => return node.map_children(|_, child| self.value(child)),
        };
        self.settled(node, result)
    }

    /// The node with its value, or marked invalid once its error is reported.
    fn settled(&mut self, node: &Node, result: Result<Value, Miss>) -> Node {
        node.with(result.unwrap_or_else(|miss| {
            self.diagnostics.extend(miss.map(|problem| *problem));
            Value::Invalid
        }))
    }

    fn computed(&mut self, node: &Node) -> Result<Value, Miss> {
        let wrong =
            |message: &str, span: Span| Some(Box::new(error(Code::InvalidValue, message).at(span)));
        let mut pairs = node
            .pairs()
            .filter(|pair| !(node.has("format") && &*pair.key == "with"));
        let (Some(Pair { key, value, .. }), None) = (
            pairs.next().filter(|pair| &*pair.key != "with"),
            pairs.next(),
        ) else {
            return Err(wrong(
                "a value is one of `{file}`, `{ref}`, `{format, with}` and `{hcl}`",
                node.span,
            ));
        };
        if &**key == "format" {
            return self.format(value, node.all_pairs_of("with"));
        }
        let text = value
            .text()
            .ok_or_else(|| wrong(&format!("`{key}` must be text"), value.span))?;
        match &**key {
            "file" => Ok(Value::Scalar(
                self.files.text(text, value.span)?,
                Type::Text,
            )),
            "hcl" => hcl::expression(text)
                .map(|code| Node::code(&code).value)
                .map_err(|cause| {
                    Some(
                        error(
                            Code::InvalidHcl,
                            format!("this is not an HCL expression: {cause}"),
                        )
                        .at(value.span)
                        .into(),
                    )
                }),
            _ => {
                let links = self.links.ok_or_else(|| {
                    wrong(
                        "a provider or a variable cannot refer to an entry",
                        value.span,
                    )
                })?;
                let reference = Reference::parse(text).ok_or_else(|| {
                    wrong(
                        "a reference is `KIND.KEY[@SITE][.PART].ATTRIBUTE`",
                        value.span,
                    )
                })?;
                let (index, path) = links.reference(&reference, self.item, value.span)?;
                Ok(Node::code(&link_code(index, &path)).value)
            }
        }
    }

    /// Braces around anything but a known name stay text, so JSON and shell scripts need no escapes.
    fn format(&mut self, format: &Node, with: &[Pair]) -> Result<Value, Miss> {
        let not_text = |node: &Node| {
            let problem = error(
                Code::InvalidValue,
                "`format` works on text and single values",
            )
            .at(node.span);
            (!node.holds_invalid()).then(|| problem.into())
        };
        let format = self.value(format);
        let mut rest = format.text().ok_or_else(|| not_text(&format))?;
        let values = self.pairs(with);
        if let Some(unused) = values
            .iter()
            .find(|pair| !rest.contains(&format!("{{{}}}", pair.key)))
        {
            let problem = error(
                Code::UnknownPlaceholder,
                format!("the format has no `{{{}}}`", unused.key),
            );
            return Err(Some(
                problem
                    .at(unused.span)
                    .help("use it, or remove it from `with`")
                    .into(),
            ));
        }
        let (mut pieces, mut text) = (Vec::new(), String::new());
        while let Some((before, after)) = rest.split_once('{') {
            text += before;
            let name = after
                .find(['{', '}'])
                .filter(|&end| after[end..].starts_with('}'))
                .map_or("", |end| &after[..end]);
            let given = values
                .iter()
                .find(|pair| &*pair.key == name)
                .map(|pair| pair.value.clone());
            let Some(value) = given.or_else(|| {
                self.built_in(name)
                    .filter(|_| !before.ends_with('$'))
                    .map(Node::from)
            }) else {
                text.push('{');
                rest = after;
                continue;
            };
            let Value::Scalar(filling, kind) = &value.value else {
                return Err(not_text(&value));
            };
            self.files.spend(filling.len(), format.span)?;
            if *kind == Type::Code {
                pieces.extend([
                    Piece::Text(std::mem::take(&mut text)),
                    Piece::Code(filling.to_string()),
                ]);
            } else {
                text += filling;
            }
            rest = &after[name.len() + 1..];
        }
        text += rest;
        if pieces.is_empty() {
            return Ok(Node::from(text).value);
        }
        pieces.push(Piece::Text(text));
        pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
        Ok(Node::code(&hcl::template(&pieces)).value)
    }

    fn built_in(&self, name: &str) -> Option<&str> {
        let place = self.item.map(|item| &self.stack.places[item.place]);
        match name {
            "stack" => Some(&self.stack.key),
            "account" => Some(&place?.account.key),
            "region" => place?.region_name(),
            "copy" => self.item?.copy.as_deref(),
            _ => None,
        }
    }
}

fn is_unresolved(node: &Node) -> bool {
    matches!(
        node.value,
        Value::Computed(_) | Value::Scalar(_, Type::Key(_))
    )
}
