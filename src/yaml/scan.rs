//! Finding lines, comments and punctuation between the spans that the parser gives.

use std::ops::Range;

/// Every position is a byte offset into the text.
pub trait Scan: AsRef<str> {
    fn line_start(&self, at: usize) -> usize {
        self.as_ref()[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Before the line break.
    fn line_end(&self, at: usize) -> usize {
        let text = self.as_ref();
        text[at..]
            .find(['\r', '\n'])
            .map_or(text.len(), |length| at + length)
    }

    fn next_line(&self, at: usize) -> usize {
        let text = self.as_ref();
        text[at..]
            .find('\n')
            .map_or(text.len(), |length| at + length + 1)
    }

    fn rest_of_line(&self, at: usize) -> &str {
        &self.as_ref()[at..self.line_end(at)]
    }

    fn column(&self, at: usize) -> usize {
        self.as_ref()[self.line_start(at)..at].chars().count()
    }

    fn indentation(&self, at: usize) -> usize {
        self.as_ref()[self.line_start(at)..]
            .bytes()
            .take_while(|&byte| byte == b' ')
            .count()
    }

    fn starts_line(&self, at: usize) -> bool {
        self.as_ref()[self.line_start(at)..at].trim().is_empty()
    }

    /// Whether nothing but spaces and a comment follows on the line.
    fn ends_line(&self, at: usize) -> bool {
        self.next_token(at) >= self.line_end(at)
    }

    fn skip_spaces(&self, at: usize) -> usize {
        let text = self.as_ref();
        text.len() - text[at..].trim_start_matches([' ', '\t']).len()
    }

    /// Skips white space and comments.
    fn next_token(&self, mut at: usize) -> usize {
        loop {
            at = self.skip_spaces(at);
            if !self.as_ref()[at..].starts_with(['#', '\r', '\n']) {
                return at;
            }
            at = self.next_line(at);
        }
    }

    /// The end of the next token if it is this mark.
    fn after(&self, at: usize, mark: char) -> Option<usize> {
        let at = self.next_token(at);
        self.as_ref()[at..].starts_with(mark).then_some(at + 1)
    }

    /// The end of the word at `at`, if it starts with one of the marks and is on this line.
    fn after_word(&self, at: usize, marks: &[char]) -> Option<usize> {
        let start = self.skip_spaces(at);
        let rest = &self.as_ref()[start..];
        if !rest.starts_with(marks) {
            return None;
        }
        Some(start + rest.find([' ', '\t', '\r', '\n']).unwrap_or(rest.len()))
    }

    /// The end of the last thing in a range that is neither white space nor a comment.
    fn last_token_end(&self, range: Range<usize>) -> usize {
        let mut end = range.start;
        while self.next_token(end) < range.end {
            end = self.as_ref().ceil_char_boundary(self.next_token(end) + 1);
        }
        end
    }

    /// The end of the line at `at`, or of the comments below it that are indented past `column`.
    fn member_end(&self, at: usize, column: usize) -> usize {
        let mut end = self.line_end(at);
        loop {
            let next = self.next_line(end);
            if next == end || self.indentation(next) <= column || self.comment(next).is_none() {
                return end;
            }
            end = self.line_end(next);
        }
    }

    /// The start of the line at `at`, or of the remarks right above it at the same indentation.
    fn remarks_start(&self, at: usize) -> usize {
        let mut start = self.line_start(at);
        while start > 0 {
            let above = self.line_start(start - 1);
            if self.indentation(above) != self.indentation(at)
                || !self.comment(above).is_some_and(is_remark)
            {
                break;
            }
            start = above;
        }
        start
    }

    /// The words of a line that is only a comment.
    fn comment(&self, line_start: usize) -> Option<&str> {
        self.rest_of_line(line_start).trim_start().strip_prefix('#')
    }

    /// Whole lines, with the line break before them when the file ends without one.
    fn whole_lines(&self, range: Range<usize>) -> Range<usize> {
        let text = self.as_ref();
        let (start, end) = (self.line_start(range.start), self.next_line(range.end));
        if text[..end].ends_with('\n') {
            return start..end;
        }
        text[..start].trim_end_matches(['\r', '\n']).len()..end
    }
}

impl Scan for str {}

/// Whether a comment is prose about what follows it, rather than YAML that is commented out.
fn is_remark(words: &str) -> bool {
    let first = words.split_whitespace().next().unwrap_or_default();
    first != "-" && !first.ends_with(':') && !words.starts_with("  ")
}
