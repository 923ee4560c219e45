//! The text of the files that were read, and positions in it.

use std::borrow::Cow;
use std::ops::Range;

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The position of a value that nobody wrote.
    pub const NONE: Self = Self {
        file: u32::MAX,
        start: 0,
        end: 0,
    };

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

/// One file that was read.
pub struct Source {
    /// Relative to the project.
    pub path: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// The line, from 0, that holds a byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = self.line_starts[line];
        let end = match self.line_starts.get(line + 1) {
            Some(&next) => next,
            None => self.text.len(),
        };
        let text = self.text[start..end].trim_end_matches(['\r', '\n']);
        start..start + text.len()
    }
}

/// Where a span starts, as people count.
pub struct Position<'a> {
    pub path: &'a str,
    pub line: usize,
    pub column: usize,
}

impl std::fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

/// Every file that a run has read.
#[derive(Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// Returns the number by which spans name the file.
    pub fn add(&mut self, path: &str, text: String) -> u32 {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.0.push(Source {
            path: path.to_owned(),
            text,
            line_starts,
        });
        self.0.len() as u32 - 1
    }

    pub fn get(&self, file: u32) -> Option<&Source> {
        self.0.get(file as usize)
    }

    /// Lines and columns count from 1, and columns count characters.
    pub fn position(&self, span: Span) -> Option<Position<'_>> {
        let source = self.get(span.file)?;
        let line = source.line_of(span.start as usize);
        let before = &source.text[source.line_starts[line]..span.start as usize];
        Some(Position {
            path: &source.path,
            line: line + 1,
            column: before.chars().count() + 1,
        })
    }
}

/// Each with its line end.
pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// UTF-8, or what a byte order mark says.
pub fn decode(bytes: &[u8]) -> std::io::Result<String> {
    let (text, _encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        return Err(std::io::Error::other(
            "it is not UTF-8 text; save it as UTF-8",
        ));
    }
    Ok(text.into_owned())
}

/// The bytes of `text`, with the byte order mark and encoding that `original` has.
pub fn encode_like<'a>(original: &[u8], text: &'a str) -> Cow<'a, [u8]> {
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(original) else {
        return text.as_bytes().into();
    };
    let marked = format!("\u{feff}{text}");
    // encoding_rs reads UTF-16, but does not write it.
    match encoding.name() {
        "UTF-16LE" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => marked.into_bytes().into(),
    }
}
