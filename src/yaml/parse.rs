//! Text to [`Node`], with anchors and merge keys worked out.
//!
//! This reads parser events because a deserializer hides what we need: positions, the digits of
//! `1.30`, duplicate keys, and the size of an alias before it is expanded.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};
use smol_str::SmolStr;

use super::node::{Node, Pair, Value};
use super::scan::Scan;
use super::syntax::{self, Offsets};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::limits;
use crate::source::Span;

/// An empty file is null. `None` when the text is not YAML or is past a limit.
pub fn parse(text: &str, file: u32, diagnostics: &mut Diagnostics) -> Option<Node> {
    let mut reader = Reader {
        text,
        file,
        parser: Parser::new_from_str(text),
        offsets: Offsets::new(text),
        anchors: HashMap::new(),
        size: Size::default(),
        diagnostics,
    };
    match reader.document() {
        Ok(root) => Some(root),
        Err(problem) => {
            diagnostics.push(*problem);
            None
        }
    }
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

/// The parser's number for the anchor of a value that has none.
const NO_ANCHOR: usize = 0;

/// How much YAML there is once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    bytes: usize,
    depth: usize,
}

#[derive(Clone)]
struct Anchored {
    node: Node,
    size: Size,
}

struct Reader<'a> {
    text: &'a str,
    file: u32,
    parser: Parser<'a, StrInput<'a>>,
    offsets: Offsets<'a>,
    anchors: HashMap<usize, Anchored>,
    /// The values and bytes of all that was read, and the deepest level of the present node.
    size: Size,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Parsed<Node> {
        // The parser takes a NUL for the end of the file, which would drop what follows it.
        if let Some(at) = self.text.find('\0') {
            let problem = syntax_error("the file holds a NUL byte", self.span(at, at + 1));
            return Err(problem.help("save it as UTF-8 text").into());
        }
        let mut root = Node {
            value: Value::Null,
            span: self.span(0, 0),
        };
        loop {
            let (event, span) = self.next()?;
            match event {
                Event::StreamEnd => return Ok(root),
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => continue,
                _ => {}
            }
            let document = self.node(event, span, 0)?;
            if document.is_null() {
                continue;
            }
            if !root.is_null() {
                let problem = syntax_error("the file holds a second document", span);
                return Err(problem
                    .help("remove the `---` above, or use `include`")
                    .into());
            }
            root = document;
        }
    }

    fn next(&mut self) -> Parsed<(Event<'a>, Span)> {
        match self.parser.next_event() {
            Some(Ok((event, at))) => {
                let start = self.offsets.bytes(at.start.index());
                let end = self.offsets.bytes(at.end.index());
                Ok((event, self.span(start, end)))
            }
            Some(Err(complaint)) => {
                let at = self.offsets.bytes(complaint.marker().index());
                let problem = syntax::explain_error(complaint.info(), self.text, at);
                Err(problem.at(self.span(at, at)).into())
            }
            None => Ok((Event::StreamEnd, Span::NONE)),
        }
    }

    /// Reads the value that starts with this event, and remembers it if it has an anchor.
    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Parsed<Node> {
        let (anchor, tag) = anchor_and_tag(&event);
        let span = self.without_anchor_and_tag(span, anchor, tag);
        let before = self.size;
        self.size.depth = 0;
        self.grow(
            Size {
                values: 1,
                bytes: 0,
                depth,
            },
            span,
        )?;
        if tag.is_some_and(|tag| !tag.is_yaml_core_schema()) {
            let problem = syntax_error("YAML tags are not supported", span);
            return Err(problem
                .help("put text that starts with `!` in quotes")
                .into());
        }
        let node = self.value(event, span, depth)?;
        if anchor != NO_ANCHOR {
            let size = Size {
                values: self.size.values - before.values,
                bytes: self.size.bytes - before.bytes,
                depth: self.size.depth - depth,
            };
            self.anchors.insert(
                anchor,
                Anchored {
                    node: node.clone(),
                    size,
                },
            );
        }
        self.size.depth = self.size.depth.max(before.depth);
        Ok(node)
    }

    fn value(&mut self, event: Event<'a>, span: Span, depth: usize) -> Parsed<Node> {
        match event {
            Event::Scalar(text, style, _, tag) => {
                self.grow(
                    Size {
                        bytes: text.len(),
                        ..Size::default()
                    },
                    span,
                )?;
                Ok(self.scalar(&text, style, tag.as_deref(), span))
            }
            Event::SequenceStart(..) => {
                let (items, span) = self.children(span, depth)?;
                Ok(Node {
                    value: Value::List(items.into()),
                    span,
                })
            }
            Event::MappingStart(..) => {
                let (keys_and_values, span) = self.children(span, depth)?;
                Ok(Node {
                    value: Value::Map(self.pairs(keys_and_values)?),
                    span,
                })
            }
            Event::Alias(anchor) if self.anchors.contains_key(&anchor) => {
                let Anchored { node, size } = self.anchors[&anchor].clone();
                self.grow(
                    Size {
                        depth: depth + size.depth,
                        ..size
                    },
                    span,
                )?;
                // The value stands where the alias does. What is inside it keeps the anchor's spans.
                Ok(Node { span, ..node })
            }
            _ => Err(syntax_error("an alias stands inside its own anchor", span).into()),
        }
    }

    /// The parser's span starts at a value's anchor or tag, and ours at the value.
    fn without_anchor_and_tag(&self, span: Span, anchor: usize, tag: Option<&Tag>) -> Span {
        let words = usize::from(anchor != NO_ANCHOR) + usize::from(tag.is_some());
        let mut start = span.range().start;
        for _ in 0..words {
            if let Some(end) = self.text.after_word(start, &['&', '!']) {
                start = self.text.next_token(end);
            }
        }
        Span {
            start: span.end.min(start as u32),
            ..span
        }
    }

    /// Counts what was read against the limits.
    fn grow(&mut self, by: Size, span: Span) -> Parsed<()> {
        self.size.values += by.values;
        self.size.bytes += by.bytes;
        self.size.depth = self.size.depth.max(by.depth);
        let excess = if by.depth > limits::NESTING {
            format!("nests more than {} levels deep", limits::NESTING)
        } else if self.size.values > limits::YAML_VALUES {
            format!(
                "holds more than {} values once its aliases are expanded",
                limits::YAML_VALUES
            )
        } else if self.size.bytes > limits::YAML_TEXT_BYTES {
            format!(
                "holds more than {} MiB once its aliases are expanded",
                limits::YAML_TEXT_BYTES >> 20
            )
        } else {
            return Ok(());
        };
        Err(error(Code::OverLimit, format!("the file {excess}"))
            .at(span)
            .into())
    }

    /// The nodes up to the end of the collection that opens at `opening`, and the span of all of it.
    fn children(&mut self, opening: Span, depth: usize) -> Parsed<(Vec<Node>, Span)> {
        let mut children: Vec<Node> = Vec::new();
        loop {
            let (event, span) = self.next()?;
            if matches!(
                event,
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd
            ) {
                let end = self.collection_end(opening, children.last());
                return Ok((children, Span { end, ..opening }));
            }
            let mut child = self.node(event, span, depth + 1)?;
            if child.is_null() && child.span.start == child.span.end {
                let previous_end = children.last().map_or(opening.start, |last| last.span.end);
                child.span = self.span_of_omitted(previous_end as usize);
            }
            children.push(child);
        }
    }

    /// The parser's own end will not do: after a trailing comma, it is that comma.
    fn collection_end(&self, opening: Span, last_child: Option<&Node>) -> u32 {
        let is_flow = self.text[opening.range()].starts_with(['[', '{']);
        let inside = opening.start + u32::from(is_flow);
        let content_end = last_child.map_or(inside, |child| child.span.end.max(inside));
        if !is_flow {
            return content_end;
        }
        let content_end = content_end as usize;
        let after_comma = self.text.after(content_end, ',').unwrap_or(content_end);
        let bracket = self.text.next_token(after_comma);
        self.text.ceil_char_boundary(bracket + 1) as u32
    }

    /// A value that is left out has no text. It stands right after its colon or dash.
    fn span_of_omitted(&self, previous_end: usize) -> Span {
        let after_colon = self.text.after(previous_end, ':');
        let at = after_colon
            .or(self.text.after(previous_end, '-'))
            .unwrap_or(previous_end);
        self.span(at, at)
    }

    /// What `<<` merges in comes first, without the keys that the map sets itself.
    fn pairs(&mut self, keys_and_values: Vec<Node>) -> Parsed<Arc<[Pair]>> {
        let mut pairs: Vec<Pair> = Vec::with_capacity(keys_and_values.len() / 2);
        let mut seen: HashMap<SmolStr, Span> = HashMap::new();
        let mut merged: Vec<Pair> = Vec::new();
        let mut nodes = keys_and_values.into_iter();
        while let (Some(key), Some(mut value)) = (nodes.next(), nodes.next()) {
            let span = key.span;
            self.take_in_first_dash(span, &mut value);
            let key = self.key_text(key)?;
            if &self.text[span.range()] == "<<" {
                let maps = value.one_or_many();
                if !maps.iter().all(Node::is_map) {
                    return Err(
                        syntax_error("`<<` merges a map or a list of maps", value.span).into(),
                    );
                }
                merged.extend(maps.iter().flat_map(Node::all_pairs).cloned());
            } else if let Some(first) = seen.insert(key.clone(), span) {
                let problem = error(Code::DuplicateKey, format!("duplicate key `{key}`"))
                    .at(span)
                    .label(first, "first given here")
                    .help("merge the two, or rename one");
                self.diagnostics.push(problem);
            } else {
                pairs.push(Pair { key, span, value });
            }
        }
        let mut taken: HashSet<SmolStr> = seen.into_keys().collect();
        merged.retain(|pair| taken.insert(pair.key.clone()));
        Ok(merged.into_iter().chain(pairs).collect())
    }

    /// For a list that is not indented under its key, the parser's span leaves out the first dash.
    fn take_in_first_dash(&self, key: Span, value: &mut Node) {
        if matches!(value.value, Value::List(_))
            && let Some(after_colon) = self.text.after(key.range().end, ':')
        {
            let after_anchor = self
                .text
                .after_word(after_colon, &['&'])
                .unwrap_or(after_colon);
            if let Some(after_dash) = self.text.after(after_anchor, '-') {
                value.span.start = after_dash as u32 - 1;
            }
        }
    }

    fn key_text(&self, key: Node) -> Parsed<SmolStr> {
        match key.value {
            Value::Scalar(text, _) => Ok(text),
            // As a key, `null` is that word.
            Value::Null if key.span.start < key.span.end => Ok(self.text[key.span.range()].into()),
            _ => {
                let problem = syntax_error("a key must be plain text", key.span);
                Err(problem
                    .help("put text that starts with `{` or `[` in quotes")
                    .into())
            }
        }
    }

    fn scalar(&self, text: &str, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Node {
        let value = syntax::scalar_value(text, style, tag);
        let written = &self.text[span.range()];
        let length = match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => syntax::quoted_length(written),
            // For a value that is left out, the parser makes up a text.
            ScalarStyle::Plain if matches!(value, Value::Null) && written != text => 0,
            _ => written.trim_end().len(),
        };
        Node {
            value,
            span: Span {
                end: span.start + length as u32,
                ..span
            },
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span {
            file: self.file,
            start: start as u32,
            end: end.max(start) as u32,
        }
    }
}

fn anchor_and_tag<'e>(event: &'e Event) -> (usize, Option<&'e Tag>) {
    match event {
        Event::Scalar(_, _, anchor, tag)
        | Event::SequenceStart(anchor, tag)
        | Event::MappingStart(anchor, tag) => (*anchor, tag.as_deref()),
        _ => (NO_ANCHOR, None),
    }
}

fn syntax_error(message: &str, span: Span) -> Diagnostic {
    error(Code::YamlSyntax, message).at(span)
}
