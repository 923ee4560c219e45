//! Turns a key or a `{ref}` into a link to its item.

use smol_str::SmolStr;

use super::{Evaluator, Owner, invalid};
use crate::diagnostic::{Code, error};
use crate::model::item::Item;
use crate::model::link_code::link_code;
use crate::model::links::Referrer;
use crate::model::miss::Miss;
use crate::names::{Reference, split_stack};
use crate::schema::{self, KINDS, KeyField};
use crate::source::Span;
use crate::yaml::{Node, Type, Value};

impl<'a> Evaluator<'a, '_> {
    pub(super) fn key(
        &mut self,
        text: &SmolStr,
        field: KeyField,
        item: &'a Item,
        span: Span,
    ) -> Result<Value, Miss> {
        let kinds = field.kinds();
        if field.may_be_text(text) && !self.finder.is_key(text, &kinds) {
            return Ok(Value::Scalar(text.clone(), Type::Text));
        }
        if field.means_every_copy() && !text.contains('.') {
            return self.every_copy(text, kinds[0], item, span);
        }
        let found = self.finder.key(text, &kinds, self.referrer(item), span)?;
        Ok(Value::Scalar(
            short_key(text, item),
            Type::Link(self.link(found.stack, found.target)),
        ))
    }

    /// A list with a link to each copy of `[STACK:]KEY`, as `*` would list them.
    fn every_copy(
        &mut self,
        text: &SmolStr,
        kind: &str,
        item: &'a Item,
        span: Span,
    ) -> Result<Value, Miss> {
        if self.listed.are_too_many() {
            return Err(Miss::AlreadyReported);
        }
        let (stack, key) = split_stack(text);
        let reference = Reference {
            stack: stack.map(str::to_owned),
            kind: kind.to_owned(),
            key: key.to_owned(),
            site: None,
            path: Vec::new(),
        };
        let found = self
            .finder
            .every_copy(&reference, Some(self.referrer(item)), span)?;
        self.listed.add(found.target.len(), span)?;
        let links = found.target.into_iter().map(|copy| Node {
            value: Value::Scalar(text.clone(), Type::Link(self.link(found.stack, copy))),
            span,
        });
        Ok(Value::List(links.collect()))
    }

    /// `text` is written at `span`, inside `whole`.
    pub(super) fn reference(
        &mut self,
        text: &str,
        span: Span,
        whole: &Node,
    ) -> Result<Value, Miss> {
        let from = match self.owner {
            Owner::Item(item) => Some(self.referrer(item)),
            Owner::Output | Owner::Provider => None,
            Owner::Variable => return Err(invalid("a variable cannot refer to an entry", span)),
        };
        let reference = parse_reference(text, span)?;
        if !reference.is_of_every_copy() {
            let found = self.finder.reference(&reference, from, span)?;
            self.check_reach(found.stack, span)?;
            let (item, path) = found.target;
            return Ok(self.code(found.stack, item, &path));
        }
        if self.listed.are_too_many() {
            return Err(Miss::AlreadyReported);
        }
        let found = self.finder.every_copy(&reference, from, span)?;
        self.check_reach(found.stack, span)?;
        self.listed.add(found.target.len(), span)?;
        let path = reference.path[1..].join(".");
        let copies = found.target.into_iter();
        let codes = copies.map(|item| whole.with(self.code(found.stack, item, &path)));
        Ok(Value::List(codes.collect()))
    }

    fn check_reach(&self, stack: usize, span: Span) -> Result<(), Miss> {
        if matches!(self.owner, Owner::Provider) && stack == self.finder.own {
            let message = "a provider cannot refer to an entry of its own stack";
            let of_projects = "a stack that orders an account's project leaves that account out of its `accounts`";
            let problem = error(Code::InvalidValue, message)
                .at(span)
                .note("it is set up before anything in the stack exists")
                .help("keep the entry in a stack of its own, and name that under `needs`")
                .help(of_projects);
            return Err(problem.into());
        }
        Ok(())
    }

    fn code(&mut self, stack: usize, item: usize, path: &str) -> Value {
        Node::code(&link_code(self.link(stack, item), path)).value
    }

    fn referrer(&self, item: &'a Item) -> Referrer<'a> {
        Referrer {
            item,
            place: &self.stack.places[item.place],
        }
    }

    fn link(&mut self, stack: usize, item: usize) -> usize {
        if stack == self.finder.own {
            item
        } else {
            self.borrower.link(stack, item)
        }
    }
}

/// A key without its `STACK:`. Parts are named after keys, and must keep their names when a key
/// gains its stack. The stack stays only where it tells two of the item's keys apart.
fn short_key(text: &SmolStr, item: &Item) -> SmolStr {
    let (Some(_), short) = split_stack(text) else {
        return text.clone();
    };
    let namesake = item.fields.find(&mut |node| match &node.value {
        Value::Scalar(other, Type::Key(_)) => other != text && split_stack(other).1 == short,
        _ => false,
    });
    match namesake {
        Some(_) => text.clone(),
        None => short.into(),
    }
}

fn parse_reference(text: &str, span: Span) -> Result<Reference, Miss> {
    let Some(reference) = Reference::parse(text) else {
        let message = "a reference is `KIND.KEY[@SITE][.PART].ATTRIBUTE`";
        let mut problem = error(Code::InvalidValue, message).at(span);
        if text.contains('*') {
            problem = problem.help(
                "`*` follows the key for every copy, and `[*]` an attribute for each of its items",
            );
        }
        return Err(problem.into());
    };
    let kind = &reference.kind;
    if schema::kind(kind).is_none() {
        let problem = error(Code::UnknownReference, format!("there is no kind `{kind}`"));
        let kinds = KINDS.iter().map(|kind| kind.name.as_str());
        return Err(problem.at(span).suggest(kind, kinds).into());
    }
    Ok(reference)
}
