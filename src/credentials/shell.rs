//! The assignments of an openrc, found by reading it as a shell would, short of running anything.
//!
//! No library serves: dotenv readers know no `if`, `read` or here-document, and a shell's parser
//! gives a whole syntax tree that would still have to be followed, as here.

use super::refusal::refusal;
use super::variables::{Variables, split_name};
use crate::diagnostic::Diagnostic;
use crate::limits;

pub fn read(text: &str) -> Result<Variables, Box<Diagnostic>> {
    let mut script = Script {
        rest: text,
        variables: Variables::default(),
        branches: 0,
        is_conditional: false,
        here_document: None,
    };
    while !script.rest.is_empty() {
        let start = text.len() - script.rest.len();
        if script.command().is_err() {
            let line = text[..start].matches('\n').count() + 1;
            let message = format!("a quote or bracket from line {line} on is never closed");
            return Err(refusal(message, "mend the file, or download it again"));
        }
        script.skip_separator();
    }
    Ok(script.variables)
}

/// The text ended inside a quote or a bracket.
struct Unclosed;

/// A word with its quotes and variables worked out, or `None` if a part of it cannot be known.
type Word = Option<String>;

/// A longer word counts as unknown, which bounds the memory that a file can take.
const LONGEST_WORD: usize = 1 << 16;

struct Script<'a> {
    /// What is still to be read.
    rest: &'a str,
    variables: Variables,
    /// How many `if`, `case`, loops and functions are open.
    branches: usize,
    /// Whether the command being read follows `&&` or `||`.
    is_conditional: bool,
    /// The `END` of a `<<END` on this line. The lines up to it are text, not commands.
    here_document: Option<String>,
}

impl<'a> Script<'a> {
    /// Reads one command, and does what it would do to the variables.
    fn command(&mut self) -> Result<(), Unclosed> {
        let mut program: Option<String> = None;
        let mut arguments: Vec<Word> = Vec::new();
        while self.skip_to_word() {
            let may_assign = matches!(
                program.as_deref(),
                None | Some("export" | "declare" | "typeset" | "readonly")
            );
            if self.eat("<<") {
                self.start_here_document()?;
            } else if may_assign && let Some(name) = self.assigned_name() {
                let value = self.word()?;
                self.assign(name, value.as_deref());
            } else if program.is_some() {
                arguments.push(self.word()?);
            } else {
                match self.word()?.unwrap_or_default().as_str() {
                    "if" | "case" | "for" | "while" | "until" | "{" => self.branches += 1,
                    "fi" | "esac" | "done" | "}" => self.branches = self.branches.saturating_sub(1),
                    "then" | "else" | "elif" | "do" => {}
                    word => program = Some(word.to_owned()),
                }
            }
        }
        if let Some(program) = program {
            arguments.retain(|word| !is_option(word));
            self.follow_builtin(&program, &arguments);
        }
        Ok(())
    }

    fn follow_builtin(&mut self, program: &str, arguments: &[Word]) {
        let names = arguments.iter().flatten();
        match (program, arguments) {
            // Downloads end in `if [ -z "$X" ]; then unset X; fi`, which must not erase a value.
            ("unset", _) if self.surely_runs() => names.for_each(|name| self.variables.unset(name)),
            ("read", _) => names.for_each(|name| self.variables.set(name, None)),
            // This is how fish and csh assign.
            ("set" | "setenv", [Some(name), value]) => self.assign(name, value.as_deref()),
            _ => {}
        }
    }

    fn surely_runs(&self) -> bool {
        self.branches == 0 && !self.is_conditional
    }

    fn assign(&mut self, name: &str, value: Option<&str>) {
        if self.surely_runs() {
            self.variables.set(name, value);
        } else {
            self.variables.perhaps_set(name, value);
        }
    }

    /// Reads what follows `<<`.
    fn start_here_document(&mut self) -> Result<(), Unclosed> {
        self.rest = self.rest.trim_start_matches(['-', ' ']);
        // `<<<` takes one word, and no lines.
        self.here_document = if self.eat("<") { None } else { self.word()? };
        Ok(())
    }

    /// Passes over what ends a command, and over the here-document that follows its line.
    fn skip_separator(&mut self) {
        self.is_conditional = self.eat("&&") || self.eat("||");
        if self.is_conditional {
            self.rest = self.rest.trim_start();
        } else if self.next() == Some('\n')
            && let Some(last) = self.here_document.take()
        {
            while !self.rest.is_empty() && self.take_line().trim() != last {}
        }
    }

    /// Passes over blanks and a comment, and tells whether the command has another word.
    fn skip_to_word(&mut self) -> bool {
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            if !self.eat("\\\n") {
                break;
            }
        }
        if self.rest.starts_with('#') {
            let line_end = self.rest.find('\n').unwrap_or(self.rest.len());
            self.rest = &self.rest[line_end..];
        }
        self.rest.starts_with(|c| !ends_word(c))
    }

    /// Takes `NAME=`. No shell allows blanks around the sign, but what they mean is plain.
    fn assigned_name(&mut self) -> Option<&'a str> {
        let (name, after) = split_name(self.rest);
        if name.is_empty() {
            return None;
        }
        self.rest = after.trim_start_matches(' ').strip_prefix('=')?;
        // With a blank only after the sign, `X= command`, the value really is empty.
        if after.starts_with(' ') {
            self.rest = self.rest.trim_start_matches(' ');
        }
        Some(name)
    }

    fn word(&mut self) -> Result<Word, Unclosed> {
        self.text_until(ends_word, false, 0)
    }

    /// `is_quoted` says that the text is inside double quotes.
    fn text_until(
        &mut self,
        ends: fn(char) -> bool,
        is_quoted: bool,
        depth: usize,
    ) -> Result<Word, Unclosed> {
        if depth > limits::NESTING {
            return Err(Unclosed);
        }
        let mut text = Some(String::new());
        while self.rest.starts_with(|c| !ends(c))
            && let Some(c) = self.next()
        {
            let piece = match c {
                '\\' => Some(self.escaped(is_quoted)),
                '\'' if !is_quoted => Some(self.take_through('\'')?.to_owned()),
                '"' => self.enclosed(|c| c == '"', true, depth)?,
                '`' => {
                    self.take_through('`')?;
                    None
                }
                '$' => self.expansion(depth)?,
                c => Some(c.into()),
            };
            text = joined(text, piece);
        }
        Ok(text)
    }

    /// What a backslash and the character after it stand for.
    fn escaped(&mut self, is_quoted: bool) -> String {
        match self.next() {
            None | Some('\n') => String::new(),
            Some(c) if is_quoted && !"$`\"\\".contains(c) => format!("\\{c}"),
            Some(c) => c.into(),
        }
    }

    /// The text up to a closing quote or bracket, which is taken too.
    fn enclosed(
        &mut self,
        closes: fn(char) -> bool,
        is_quoted: bool,
        depth: usize,
    ) -> Result<Word, Unclosed> {
        let text = self.text_until(closes, is_quoted, depth + 1)?;
        self.next().ok_or(Unclosed)?;
        Ok(text)
    }

    /// What follows a `$`. Only `$X`, `${X}` and `${X:-DEFAULT}` can be known.
    fn expansion(&mut self, depth: usize) -> Result<Word, Unclosed> {
        if self.eat("(") {
            self.enclosed(|c| c == ')', false, depth)?;
            return Ok(None);
        }
        let is_braced = self.eat("{");
        let (name, rest) = split_name(self.rest);
        self.rest = rest;
        let value = self.variables.get(name).map(str::to_owned);
        if !is_braced || self.eat("}") {
            return Ok(value);
        }
        let has_default = [":-", ":=", "-", "="].iter().any(|sign| self.eat(sign));
        let default = self.enclosed(|c| c == '}', false, depth)?;
        if !has_default {
            Ok(None)
        } else if self.variables.is_empty(name) {
            Ok(default)
        } else {
            Ok(value)
        }
    }

    /// The text before `end`, which is taken too.
    fn take_through(&mut self, end: char) -> Result<&'a str, Unclosed> {
        let (text, rest) = self.rest.split_once(end).ok_or(Unclosed)?;
        self.rest = rest;
        Ok(text)
    }

    fn take_line(&mut self) -> &'a str {
        self.take_through('\n')
            .unwrap_or_else(|_| std::mem::take(&mut self.rest))
    }

    /// Takes `text` if it comes next, and tells whether it did.
    fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }
}

fn joined(start: Word, piece: Word) -> Word {
    let text = start? + &piece?;
    (text.len() < LONGEST_WORD).then_some(text)
}

fn is_option(word: &Word) -> bool {
    word.as_ref().is_some_and(|word| word.starts_with('-'))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || ";&|()".contains(c)
}

#[cfg(test)]
mod tests {
    fn value_of_x(script: &str) -> Option<String> {
        super::read(script)
            .expect(script)
            .get("X")
            .map(str::to_owned)
    }

    #[test]
    fn finds_what_a_shell_would_assign() {
        for script in [
            "X=a",
            "export X='a' # not b",
            "X=b\nexport Y=c X=\"a\"",
            "X=a; export X",
            "declare -x X=a",
            "export \\\n  X=a",
            "export X = a",
            "Y=a\nX=${Y}",
            "X=${X:-\"a\"}",
            "X=a\nX=${X:-b}",
            "X=a\nif [ -z \"$X\" ]; then unset X; fi",
            "X=a\n[ -z \"$X\" ] && unset X",
            "if [ -z \"$X\" ]\nthen\n  X=a\nfi",
            "if true; then :; fi\nX=b\nX=a",
            "X=a\necho X=b \"it's\"",
            "X=a\ncat <<'END'\nit's\nX=b\nEND\n",
            "Y=$(pass show \"a)\" | head -n1)\nX=a",
            "set -gx X a",
            "setenv X a",
        ] {
            assert_eq!(value_of_x(script).as_deref(), Some("a"), "{script}");
        }
        assert_eq!(
            value_of_x(r#"X="a \"b\" \c"'$d'#e"#).as_deref(),
            Some(r#"a "b" \c$d#e"#)
        );
    }

    #[test]
    fn does_not_guess() {
        for script in [
            "X=$(echo a)",
            "X=a`id`",
            "X=$FROM_OUTSIDE",
            "Y=ab\nX=${Y%b}",
            "X=a\nunset X",
            "X=a\nread -r X",
            "if [ \"$1\" = us ]; then X=a; else X=b; fi",
            "case $1 in us) X=a;; *) X=b;; esac",
            "us() { X=a; }\neu() { X=b; }",
            "OS_PASSWORD=a\nX=$OS_PASSWORD",
            "X=\"a\nOS_PASSWORD=b\"",
        ] {
            assert_eq!(value_of_x(script), None, "{script}");
        }
    }

    #[test]
    fn names_the_line_of_an_open_quote() {
        let problem = super::read("A=1\nB='2\nC=3").err().expect("a refusal");
        assert_eq!(
            problem.message,
            "a quote or bracket from line 2 on is never closed"
        );
    }
}
