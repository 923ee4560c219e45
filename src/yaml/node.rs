//! A YAML document in which every key and value knows where it was written.
//!
//! Nodes keep their spans through anchors, blueprints and overrides, so a check never has to
//! work out where a value came from. Cloning one is cheap.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    /// The text is always the one typed: `1.30` keeps its zero.
    Scalar(SmolStr, Type),
    List(Arc<[Node]>),
    Map(Arc<[Pair]>),
    /// `{file}`, `{ref}`, `{format}`, `{json}` or `{hcl}`, not evaluated yet.
    Computed(Arc<[Pair]>),
    /// Already reported as wrong; later checks pass over it.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Text,
    Number,
    Bool,
    /// The key of an entry, with the schema that says of which kinds.
    Key(&'static serde_json::Value),
    /// A key that was found: the number that `Stack::linked` takes.
    Link(usize),
    /// An HCL expression.
    Code,
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub key: SmolStr,
    pub span: Span,
    pub value: Node,
}

impl Node {
    pub fn new(value: Value) -> Self {
        Self {
            value,
            span: Span::NONE,
        }
    }

    pub fn code(text: &str) -> Self {
        Self::new(Value::Scalar(text.into(), Type::Code))
    }

    pub fn map<'a>(pairs: impl IntoIterator<Item = (&'a str, Node)>) -> Self {
        let pairs = pairs.into_iter().map(|(key, value)| Pair {
            key: key.into(),
            span: value.span,
            value,
        });
        Self::new(Value::Map(pairs.collect()))
    }

    /// Another value at the same position.
    pub fn with(&self, value: Value) -> Self {
        Self {
            value,
            span: self.span,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// A scalar as typed. An expression has no text.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, kind) if *kind != Type::Code => Some(text),
            _ => None,
        }
    }

    pub fn as_code(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(code, Type::Code) => Some(code),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match &self.value {
            Value::Scalar(text, Type::Number) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        match &self.value {
            Value::Scalar(text, Type::Bool) => Some(text.eq_ignore_ascii_case("true")),
            _ => None,
        }
    }

    pub fn link(&self) -> Option<usize> {
        match self.value {
            Value::Scalar(_, Type::Link(item)) => Some(item),
            _ => None,
        }
    }

    /// The items of a list; anything else has none.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn one_or_many(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The pairs of a map, those set to null too.
    pub fn all_pairs(&self) -> &[Pair] {
        match &self.value {
            Value::Map(pairs) | Value::Computed(pairs) => pairs,
            _ => &[],
        }
    }

    /// The pairs of a map that are set.
    pub fn pairs(&self) -> impl Iterator<Item = &Pair> + Clone {
        self.all_pairs().iter().filter(|pair| !pair.value.is_null())
    }

    /// A key set to null is unset.
    pub fn pair(&self, key: &str) -> Option<&Pair> {
        self.pairs().find(|pair| &*pair.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pair(key).map(|pair| &pair.value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.pair(key).is_some()
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.boolean()
    }

    pub fn items_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// [`Self::one_or_many`] of a key's value, and nothing if it is unset.
    pub fn one_or_many_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::one_or_many)
    }

    pub fn all_pairs_of(&self, key: &str) -> &[Pair] {
        self.get(key).map_or(&[], Node::all_pairs)
    }

    pub fn pairs_of(&self, key: &str) -> impl Iterator<Item = &Pair> + Clone + use<'_> {
        self.all_pairs_of(key)
            .iter()
            .filter(|pair| !pair.value.is_null())
    }

    pub fn span_of(&self, key: &str) -> Span {
        self.get(key).map_or(Span::NONE, |node| node.span)
    }

    /// A map's values, or a list's items.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> {
        let values = self.all_pairs().iter().map(|pair| &pair.value);
        values.chain(self.items())
    }

    /// The first node, from this one down, for which `test` holds.
    pub fn find(&self, test: &mut impl FnMut(&Node) -> bool) -> Option<&Node> {
        if test(self) {
            return Some(self);
        }
        self.children().find_map(|child| child.find(test))
    }

    /// The text of each scalar from this one down.
    pub fn texts(&self) -> Vec<&str> {
        let below = self.children().flat_map(Node::texts);
        self.text().into_iter().chain(below).collect()
    }

    pub fn holds_invalid(&self) -> bool {
        self.find(&mut |node| matches!(node.value, Value::Invalid))
            .is_some()
    }

    /// A copy with each child changed. List items have no key.
    pub fn map_children(&self, mut change: impl FnMut(Option<&Pair>, &Node) -> Node) -> Node {
        self.with(match &self.value {
            Value::Map(pairs) => Value::Map(map_values(pairs, change)),
            Value::Computed(pairs) => Value::Computed(map_values(pairs, change)),
            Value::List(items) => {
                Value::List(items.iter().map(|item| change(None, item)).collect())
            }
            other => other.clone(),
        })
    }

    pub fn without(&self, keys: &[&str]) -> Node {
        let kept = self
            .all_pairs()
            .iter()
            .filter(|pair| !keys.contains(&&*pair.key));
        self.with(Value::Map(kept.cloned().collect()))
    }

    /// This value under an override: maps merge, anything else replaces.
    pub fn overridden_by(&self, over: &Node) -> Node {
        let (Value::Map(base), Value::Map(overrides)) = (&self.value, &over.value) else {
            return over.clone();
        };
        let mut pairs = Vec::with_capacity(base.len() + overrides.len());
        pairs.extend_from_slice(base);
        for pair in overrides.iter() {
            match base.iter().position(|old| old.key == pair.key) {
                Some(at) => {
                    let value = pairs[at].value.overridden_by(&pair.value);
                    pairs[at] = Pair {
                        value,
                        ..pair.clone()
                    };
                }
                None => pairs.push(pair.clone()),
            }
        }
        over.with(Value::Map(pairs.into()))
    }

    /// The value as JSON Schema sees it: without the keys that are unset.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null | Value::Invalid => serde_json::Value::Null,
            Value::Scalar(text, Type::Number) => text.parse().unwrap_or_default(),
            Value::Scalar(_, Type::Bool) => self.boolean().into(),
            Value::Scalar(text, _) => (**text).into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(_) | Value::Computed(_) => self
                .pairs()
                .map(|pair| (&*pair.key, pair.value.to_json()))
                .collect(),
        }
    }
}

fn map_values(pairs: &[Pair], mut change: impl FnMut(Option<&Pair>, &Node) -> Node) -> Arc<[Pair]> {
    let changed = pairs.iter().map(|pair| Pair {
        key: pair.key.clone(),
        span: pair.span,
        value: change(Some(pair), &pair.value),
    });
    changed.collect()
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::new(Value::Scalar(text.into(), Type::Text))
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<bool> for Node {
    fn from(flag: bool) -> Self {
        let text = if flag { "true" } else { "false" };
        Self::new(Value::Scalar(text.into(), Type::Bool))
    }
}

impl From<i64> for Node {
    fn from(number: i64) -> Self {
        Self::new(Value::Scalar(number.to_string().into(), Type::Number))
    }
}

impl From<&Node> for Node {
    fn from(node: &Node) -> Self {
        node.clone()
    }
}

impl<T: Into<Node>> From<Option<T>> for Node {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::new(Value::Null), Into::into)
    }
}

impl<T: Into<Node>> From<Vec<T>> for Node {
    fn from(items: Vec<T>) -> Self {
        Self::new(Value::List(items.into_iter().map(Into::into).collect()))
    }
}
