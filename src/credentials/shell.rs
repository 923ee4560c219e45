//! The assignments of an openrc, found by reading it as a shell would, short of running anything.

use super::refusal;
use super::settings::{Variables, split_name};
use crate::diagnostic::Diagnostic;
use crate::limits;

pub fn read(text: &str) -> Result<Variables, Box<Diagnostic>> {
    let mut script = Script {
        rest: text,
        variables: Variables::default(),
        branches: 0,
        here_document: None,
    };
    let mut is_guarded = false;
    while !script.rest.is_empty() {
        let start = text.len() - script.rest.len();
        if script.command(is_guarded).is_err() {
            let line = text[..start].matches('\n').count() + 1;
            let message = format!("a quote or bracket from line {line} on is never closed");
            return Err(refusal(message, "mend the file, or download it again"));
        }
        is_guarded = script.separator();
    }
    Ok(script.variables)
}

struct Unclosed;

/// `None` once a part of it cannot be known.
type Word = Option<String>;

struct Script<'a> {
    rest: &'a str,
    variables: Variables,
    /// How many `if`, `case`, loops and functions are open.
    branches: usize,
    /// The line that ends the text which follows this command.
    here_document: Option<String>,
}

impl<'a> Script<'a> {
    /// `is_guarded` says that the command follows `&&` or `||`.
    fn command(&mut self, is_guarded: bool) -> Result<(), Unclosed> {
        let mut program: Option<String> = None;
        let mut arguments: Vec<Word> = Vec::new();
        while self.at_word() {
            let is_certain = self.branches == 0 && !is_guarded;
            let may_assign = matches!(
                program.as_deref(),
                None | Some("export" | "declare" | "typeset" | "readonly")
            );
            if self.eat("<<") {
                self.rest = self.rest.trim_start_matches(['-', ' ']);
                self.here_document = if self.eat("<") { None } else { self.word()? };
            } else if may_assign && let Some(name) = self.assigned_name() {
                let value = self.word()?;
                self.assign(name, value, is_certain);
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
        let is_certain = self.branches == 0 && !is_guarded;
        arguments.retain(|word| !word.as_ref().is_some_and(|word| word.starts_with('-')));
        let names = arguments.iter().flatten();
        match (program.as_deref(), arguments.as_slice()) {
            // Downloads end in `if [ -z "$X" ]; then unset X; fi`, which must not erase a value.
            (Some("unset"), _) if is_certain => names.for_each(|name| self.variables.unset(name)),
            (Some("read"), _) => names.for_each(|name| self.variables.set(name, None)),
            // fish and csh.
            (Some("set" | "setenv"), [Some(name), value]) => {
                self.assign(name, value.clone(), is_certain)
            }
            _ => {}
        }
        Ok(())
    }

    fn assign(&mut self, name: &str, value: Word, is_certain: bool) {
        if is_certain {
            self.variables.set(name, value.as_deref());
        } else {
            self.variables.perhaps_set(name, value.as_deref());
        }
    }

    /// Passes over what ends a command, and tells whether the next one depends on it.
    fn separator(&mut self) -> bool {
        if self.eat("&&") || self.eat("||") {
            self.rest = self.rest.trim_start();
            return true;
        }
        if self.next() == Some('\n')
            && let Some(last) = self.here_document.take()
        {
            while !self.rest.is_empty() && self.take_line().trim() != last {}
        }
        false
    }

    /// Passes over blanks and a comment.
    fn at_word(&mut self) -> bool {
        loop {
            self.rest = self
                .rest
                .trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
            if !self.eat("\\\n") {
                break;
            }
        }
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
        self.rest.starts_with(|c| !ends_word(c))
    }

    /// Takes `NAME=`. No shell allows blanks around the sign, but what they mean is plain.
    fn assigned_name(&mut self) -> Option<&'a str> {
        let (name, after) = split_name(self.rest);
        let value = after
            .trim_start_matches(' ')
            .strip_prefix('=')
            .filter(|_| !name.is_empty())?;
        self.rest = if after.starts_with(' ') {
            value.trim_start_matches(' ')
        } else {
            value
        };
        Some(name)
    }

    fn word(&mut self) -> Result<Word, Unclosed> {
        self.text_until(ends_word, false, 0)
    }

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
            let part = match c {
                '\\' => Some(match self.next() {
                    None | Some('\n') => String::new(),
                    Some(c) if is_quoted && !"$`\"\\".contains(c) => format!("\\{c}"),
                    Some(c) => c.into(),
                }),
                '\'' if !is_quoted => Some(self.take_through('\'')?.to_owned()),
                '"' => self.enclosed(|c| c == '"', true, depth)?,
                '`' => self.take_through('`').map(|_| None)?,
                '$' => self.expansion(depth)?,
                c => Some(c.into()),
            };
            text = text
                .zip(part)
                .map(|(text, part)| text + &part)
                .filter(|text| text.len() < 1 << 16);
        }
        Ok(text)
    }

    fn enclosed(
        &mut self,
        closes: fn(char) -> bool,
        is_quoted: bool,
        depth: usize,
    ) -> Result<Word, Unclosed> {
        let text = self.text_until(closes, is_quoted, depth + 1)?;
        self.next().map(|_| text).ok_or(Unclosed)
    }

    /// What follows a `$`.
    fn expansion(&mut self, depth: usize) -> Result<Word, Unclosed> {
        if self.eat("(") {
            return self.enclosed(|c| c == ')', false, depth).map(|_| None);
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
        Ok(if self.variables.is_empty(name) {
            default
        } else {
            value
        }
        .filter(|_| has_default))
    }

    fn take_through(&mut self, end: char) -> Result<&'a str, Unclosed> {
        let (text, rest) = self.rest.split_once(end).ok_or(Unclosed)?;
        self.rest = rest;
        Ok(text)
    }

    fn take_line(&mut self) -> &'a str {
        self.take_through('\n')
            .unwrap_or_else(|_| std::mem::take(&mut self.rest))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest
            .strip_prefix(text)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }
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
