//! `--set FIELD=VALUE`: a value for a field, given on the command line or at a question.

use std::fmt;
use std::str::FromStr;

use super::outline::Entry;
use crate::diagnostic::Diagnostics;
use crate::names::{EntryName, Target};
use crate::source::Span;
use crate::yaml::{self, Node, Pair, Value};

/// A value for a field of an entry.
#[derive(Clone)]
pub struct Assignment {
    /// A key for each map on the way, and a position for each list.
    pub path: Vec<String>,
    pub value: Node,
}

/// `[STACK:]KIND.KEY.FIELD`. Without a stack, it is that field in every stack.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldName {
    pub stack: Option<String>,
    pub entry: EntryName,
    pub path: Vec<String>,
}

/// A value for a field of a named entry, at a site that is being added.
#[derive(Clone)]
pub struct SiteValue {
    pub field: FieldName,
    pub value: Node,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, value) = text.split_once('=').ok_or("write FIELD=VALUE")?;
        Ok(Self {
            path: parse_path(field)?,
            value: parse_value(value)?,
        })
    }
}

impl FromStr for SiteValue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write [STACK:]KIND.KEY.FIELD=VALUE";
        let (name, value) = text.split_once('=').ok_or(FORM)?;
        let steps = parse_path(name)?;
        let [kind, key, path @ ..] = &steps[..] else {
            return Err(FORM.into());
        };
        let target = Target::parse(&format!("{kind}.{key}")).ok_or(FORM)?;
        if path.is_empty() || target.place.is_some() {
            return Err(FORM.into());
        }
        let field = FieldName {
            stack: target.stack,
            entry: target.entry.ok_or(FORM)?,
            path: path.to_vec(),
        };
        let value = parse_value(value)?;
        Ok(Self { field, value })
    }
}

impl FieldName {
    pub(super) fn of(entry: &Entry, path: &[String]) -> Self {
        Self {
            stack: Some(entry.stack.key.to_string()),
            entry: entry.name(),
            path: path.to_vec(),
        }
    }

    /// Whether the other name takes this field in, in this stack or in all.
    pub(super) fn is_within(&self, other: &Self) -> bool {
        self.entry == other.entry
            && self.path == other.path
            && (other.stack.is_none() || other.stack == self.stack)
    }

    pub(super) fn is_in(&self, entry: &Entry) -> bool {
        let stack = self.stack.as_deref();
        stack.is_none_or(|stack| stack == &*entry.stack.key) && self.entry == entry.name()
    }
}

impl fmt::Display for FieldName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(stack) = &self.stack {
            write!(f, "{stack}:")?;
        }
        write!(f, "{}.{}", self.entry, self.path.join("."))
    }
}

fn parse_path(text: &str) -> Result<Vec<String>, String> {
    let steps: Vec<String> = text.split('.').map(str::to_owned).collect();
    if steps.iter().any(String::is_empty) || steps.len() > crate::limits::NESTING {
        return Err("a field is a name, or names with dots between them".into());
    }
    Ok(steps)
}

/// YAML, if it starts with a bracket or a quote or is a number, a boolean or null. Anything else
/// is the text as typed, so that a `#` or a `: ` in a sentence needs no quotes.
pub fn parse_value(text: &str) -> Result<Node, String> {
    let mut problems = Diagnostics::default();
    let parsed = yaml::parse(text, Span::NONE.file, &mut problems);
    let parsed = parsed.filter(|_| !problems.has_errors());
    if text.starts_with(['[', '{', '"', '\'']) {
        return parsed.ok_or_else(|| {
            "the value is not YAML; text that starts with a bracket needs \"quotes\"".into()
        });
    }
    let is_whole = |node: &Node| node.text() == Some(text) || matches!(text, "null" | "~");
    Ok(parsed.filter(is_whole).unwrap_or_else(|| text.into()))
}

/// A copy of `node` with `value` at `path`. What lies on the way is created: a list for the step
/// `0`, else a map. `None` if a step is not a position in a list, or just past its end.
pub fn with_value(node: &Node, path: &[String], value: &Node) -> Option<Node> {
    let Some((step, rest)) = path.split_first() else {
        return Some(value.clone());
    };
    let unset = Node::new(Value::Null);
    if matches!(node.value, Value::List(_)) || (node.is_null() && step == "0") {
        let mut items = node.items().to_vec();
        let position: usize = step.parse().ok()?;
        if position == items.len() {
            items.push(unset);
        }
        let item = items.get_mut(position)?;
        *item = with_value(item, rest, value)?;
        return Some(node.with(Value::List(items.into())));
    }
    let mut pairs = node.all_pairs().to_vec();
    match pairs.iter_mut().find(|pair| *pair.key == **step) {
        Some(pair) => pair.value = with_value(&pair.value, rest, value)?,
        None => pairs.push(Pair {
            key: step.as_str().into(),
            span: Span::NONE,
            value: with_value(&unset, rest, value)?,
        }),
    }
    Some(node.with(match node.value {
        Value::Computed(_) => Value::Computed(pairs.into()),
        _ => Value::Map(pairs.into()),
    }))
}

/// What is set at a path.
pub fn value_at<'a>(node: &'a Node, path: &[String]) -> Option<&'a Node> {
    path.iter().try_fold(node, |node, step| {
        node.get(step)
            .or_else(|| node.items().get(step.parse::<usize>().ok()?))
    })
}
