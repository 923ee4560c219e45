//! Text to [`Node`], with anchors and merge keys worked out.
//!
//! This reads parser events because a deserializer hides what we need: positions, the digits of
//! `1.30`, duplicate keys, and the size of an alias before it is expanded.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::scan::Scan;
use super::{Node, Pair, Type, Value};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::limits;
use crate::source::Span;

/// An empty file is null. `None` when the text is not YAML or is past a limit.
pub fn parse(text: &str, file: u32, diagnostics: &mut Diagnostics) -> Option<Node> {
    let wide = text
        .char_indices()
        .enumerate()
        .filter(|(_, (_, c))| !c.is_ascii());
    let mut reader = Reader {
        text,
        file,
        parser: Parser::new_from_str(text),
        wide: wide
            .map(|(index, (at, c))| (index + 1, at + c.len_utf8()))
            .collect(),
        anchors: HashMap::new(),
        size: Size::default(),
        diagnostics,
    };
    reader
        .document()
        .map_err(|problem| reader.diagnostics.push(*problem))
        .ok()
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    bytes: usize,
    depth: usize,
}

struct Reader<'a> {
    text: &'a str,
    file: u32,
    parser: Parser<'a, StrInput<'a>>,
    /// The parser counts characters. This has the count and the byte offset after each wide one.
    wide: Vec<(usize, usize)>,
    anchors: HashMap<usize, (Node, Size)>,
    size: Size,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Parsed<Node> {
        // The parser takes a NUL for the end of the file, which would drop what follows it.
        if let Some(at) = self.text.find('\0') {
            let problem =
                error(Code::YamlSyntax, "the file holds a NUL byte").at(self.span(at, at + 1));
            return Err(problem.help("save it as UTF-8 text").into());
        }
        let mut found = Node {
            value: Value::Null,
            span: self.span(0, 0),
        };
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(found),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, span) => match self.node(event, span, 0)? {
                    node if node.is_null() => {}
                    node if found.is_null() => found = node,
                    _ => {
                        let problem =
                            error(Code::YamlSyntax, "the file holds a second document").at(span);
                        return Err(problem
                            .help("remove the `---` above, or use `include`")
                            .into());
                    }
                },
            }
        }
    }

    fn next(&mut self) -> Parsed<(Event<'a>, Span)> {
        match self.parser.next_event() {
            Some(Ok((event, at))) => Ok((
                event,
                self.span(self.offset(at.start.index()), self.offset(at.end.index())),
            )),
            Some(Err(problem)) => Err(self.syntax_error(&problem).into()),
            None => Ok((Event::StreamEnd, Span::NONE)),
        }
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Parsed<Node> {
        let span = self.without_properties(&event, span);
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
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.grow(
                    Size {
                        bytes: text.len(),
                        ..Size::default()
                    },
                    span,
                )?;
                (self.scalar(&text, style, tag.as_deref(), span)?, anchor)
            }
            Event::SequenceStart(anchor, tag) => {
                refuse_tag(tag.as_deref(), span)?;
                let (items, span) = self.children(span, depth)?;
                (
                    Node {
                        value: Value::List(items.into()),
                        span,
                    },
                    anchor,
                )
            }
            Event::MappingStart(anchor, tag) => {
                refuse_tag(tag.as_deref(), span)?;
                let (items, span) = self.children(span, depth)?;
                (
                    Node {
                        value: Value::Map(self.pairs(items)?),
                        span,
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) if self.anchors.contains_key(&anchor) => {
                let (node, size) = self.anchors[&anchor].clone();
                self.grow(
                    Size {
                        depth: depth + size.depth,
                        ..size
                    },
                    span,
                )?;
                // What is inside keeps the anchor's position; the whole stands where the alias does.
                (Node { span, ..node }, 0)
            }
            _ => {
                return Err(
                    error(Code::YamlSyntax, "an alias stands inside its own anchor")
                        .at(span)
                        .into(),
                );
            }
        };
        if anchor != 0 {
            let Size {
                values,
                bytes,
                depth: deepest,
            } = self.size;
            let size = Size {
                values: values - before.values,
                bytes: bytes - before.bytes,
                depth: deepest - depth,
            };
            self.anchors.insert(anchor, (node.clone(), size));
        }
        self.size.depth = self.size.depth.max(before.depth);
        Ok(node)
    }

    /// The parser's span starts at a value's anchor or tag.
    fn without_properties(&self, event: &Event, span: Span) -> Span {
        let (Event::Scalar(_, _, anchor, tag)
        | Event::SequenceStart(anchor, tag)
        | Event::MappingStart(anchor, tag)) = event
        else {
            return span;
        };
        let count = usize::from(*anchor != 0) + usize::from(tag.is_some());
        let skip = |at, _| {
            self.text
                .after_word(at, &['&', '!'])
                .map_or(at, |end| self.text.next_token(end))
        };
        let start = (0..count).fold(span.range().start, skip);
        Span {
            start: span.end.min(start as u32),
            ..span
        }
    }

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

    /// The nodes up to the end of a collection, and the span of all of it.
    fn children(&mut self, start: Span, depth: usize) -> Parsed<(Vec<Node>, Span)> {
        let is_flow = start.start < start.end && self.text[start.range()].starts_with(['[', '{']);
        let mut items: Vec<Node> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd, _) => {
                    // After a trailing comma, the parser's own end is that comma.
                    let inside = start.start + u32::from(is_flow);
                    let last = items
                        .last()
                        .map_or(inside, |item| item.span.end.max(inside))
                        as usize;
                    let close = || {
                        self.text
                            .next_token(self.text.after(last, ',').unwrap_or(last))
                            + 1
                    };
                    let end = if is_flow {
                        self.text.ceil_char_boundary(close())
                    } else {
                        last
                    } as u32;
                    return Ok((items, Span { end, ..start }));
                }
                (event, span) => {
                    let mut item = self.node(event, span, depth + 1)?;
                    // A value left out has no text. It stands right after its colon or dash.
                    if item.is_null() && item.span.start == item.span.end {
                        let before =
                            items.last().map_or(start.start, |before| before.span.end) as usize;
                        let mark = self
                            .text
                            .after(before, ':')
                            .or(self.text.after(before, '-'));
                        let end = mark.unwrap_or(before) as u32;
                        item.span = Span {
                            start: end,
                            end,
                            ..span
                        };
                    }
                    items.push(item);
                }
            }
        }
    }

    fn pairs(&mut self, items: Vec<Node>) -> Parsed<Rc<[Pair]>> {
        let mut pairs: Vec<Pair> = Vec::with_capacity(items.len() / 2);
        let mut seen: HashMap<Rc<str>, Span> = HashMap::new();
        let mut merged: Vec<Pair> = Vec::new();
        let mut items = items.into_iter();
        while let (Some(Node { value: key, span }), Some(mut value)) = (items.next(), items.next())
        {
            // For a list that is not indented under its key, the parser leaves out the first dash.
            if matches!(value.value, Value::List(_))
                && let Some(colon) = self.text.after(span.range().end, ':')
                && let Some(dash) = self
                    .text
                    .after(self.text.after_word(colon, &['&']).unwrap_or(colon), '-')
            {
                value.span.start = dash as u32 - 1;
            }
            let key: Rc<str> = match key {
                Value::Scalar(key, _) => key,
                Value::Null if span.start < span.end => self.text[span.range()].into(),
                _ => {
                    let problem = error(Code::YamlSyntax, "a key must be plain text").at(span);
                    return Err(problem
                        .help("put text that starts with `{` or `[` in quotes")
                        .into());
                }
            };
            if &self.text[span.range()] == "<<" {
                if !value.one_or_many().iter().all(Node::is_map) {
                    return Err(
                        error(Code::YamlSyntax, "`<<` merges a map or a list of maps")
                            .at(value.span)
                            .into(),
                    );
                }
                merged.extend(
                    value
                        .one_or_many()
                        .iter()
                        .flat_map(Node::all_pairs)
                        .cloned(),
                );
            } else if let Some(first) = seen.insert(key.clone(), span) {
                let problem = error(Code::DuplicateKey, format!("duplicate key `{key}`")).at(span);
                self.diagnostics.push(
                    problem
                        .label(first, "first given here")
                        .help("merge the two, or rename one"),
                );
            } else {
                pairs.push(Pair { key, span, value });
            }
        }
        let mut taken: HashSet<Rc<str>> = seen.into_keys().collect();
        merged.retain(|pair| taken.insert(pair.key.clone()));
        Ok(merged.into_iter().chain(pairs).collect())
    }

    fn scalar(
        &self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        span: Span,
    ) -> Parsed<Node> {
        refuse_tag(tag, span)?;
        let is_plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
        let value = match text {
            "" | "~" | "null" | "Null" | "NULL" if is_plain => Value::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" if is_plain => {
                Value::Scalar(text.into(), Type::Bool)
            }
            _ if is_plain && is_exact_number(text) => Value::Scalar(text.into(), Type::Number),
            _ => Value::Scalar(text.into(), Type::Text),
        };
        let written = &self.text[span.range()];
        let length = match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => quoted_length(written),
            ScalarStyle::Plain if matches!(value, Value::Null) && written != text => 0,
            _ => written.trim_end().len(),
        };
        Ok(Node {
            value,
            span: Span {
                end: span.start + length as u32,
                ..span
            },
        })
    }

    fn syntax_error(&self, problem: &ScanError) -> Diagnostic {
        let at = self.offset(problem.marker().index());
        let line = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        let mut lines = self.text[line..].split_inclusive('\n').take(2);
        let indent =
            |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
        let here = self.span(at, at);
        if problem.info().contains("tab") || lines.any(|line| indent(line).contains('\t')) {
            error(Code::TabIndentation, "YAML cannot be indented with tabs")
                .at(here)
                .help("indent with spaces")
        } else if self.text[line..]
            .lines()
            .take(1)
            .chain(self.text[..line].lines().next_back())
            .any(|line| line.contains('\u{a0}'))
        {
            error(
                Code::YamlSyntax,
                "this line or the one above has a no-break space, which YAML does not take for a space",
            )
            .at(here)
            .help("type the space again")
        } else if problem.info().contains("recursion limit") {
            error(
                Code::OverLimit,
                format!("the file nests more than {} levels deep", limits::NESTING),
            )
            .at(here)
        } else {
            error(
                Code::YamlSyntax,
                format!("this is not valid YAML: {}", problem.info()),
            )
            .at(here)
        }
    }

    fn offset(&self, characters: usize) -> usize {
        let known = self.wide.partition_point(|&(count, _)| count <= characters);
        let (count, offset) = known.checked_sub(1).map_or((0, 0), |last| self.wide[last]);
        self.text.floor_char_boundary(offset + characters - count)
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span {
            file: self.file,
            start: start as u32,
            end: end.max(start) as u32,
        }
    }
}

fn refuse_tag(tag: Option<&Tag>, span: Span) -> Parsed<()> {
    match tag.filter(|tag| !tag.is_yaml_core_schema()) {
        Some(_) => {
            let problem = error(Code::YamlSyntax, "YAML tags are not supported").at(span);
            Err(problem
                .help("put text that starts with `!` in quotes")
                .into())
        }
        None => Ok(()),
    }
}

/// Whether the text is a number that prints back as itself, which `1.30` and `007` do not.
fn is_exact_number(text: &str) -> bool {
    text.len() <= 15
        && text != "-0"
        && text
            .parse::<f64>()
            .is_ok_and(|number| number.is_finite() && number.to_string() == text)
}

/// The parser's span runs on over a trailing comment.
fn quoted_length(written: &str) -> usize {
    let bytes = written.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match (bytes[0], byte) {
            (b'"', b'\\') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (quote, _) if quote == byte => return at + 1,
            _ => at += 1,
        }
    }
    written.len()
}
