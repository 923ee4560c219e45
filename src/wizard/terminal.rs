//! Puts questions on the terminal. All of it goes to standard error.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use dialoguer::Input;
use dialoguer::console::{StyledObject, Term, style};
use dialoguer::theme::Theme;

use super::menu::{Menu, MenuRow};
use super::question::{NONE, Question, split};
use super::stop::Stop;
use crate::diagnostic::{Diagnostic, Severity};
use crate::secret;

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// The hint goes away with the question.
pub fn ask(question: &Question) -> Result<String, Stop> {
    let lines = hint(&question.hint);
    let answer = answer(question)?;
    Term::stderr()
        .clear_last_lines(lines)
        .map_err(Stop::Terminal)?;
    Ok(answer)
}

fn answer(question: &Question) -> Result<String, Stop> {
    if question.choices.is_empty() {
        return typed(
            question.other.unwrap_or(&question.prompt),
            question.default.as_deref(),
        );
    }
    let mut answers = Vec::new();
    for row in pick(question)? {
        answers.push(match question.choices.get(row) {
            Some(choice) => choice.value.clone(),
            None => typed(question.other.unwrap_or_default(), None)?,
        });
    }
    Ok(answers.join(", "))
}

/// The positions of the rows that the user picks. The row after the choices is "other".
fn pick(question: &Question) -> Result<Vec<usize>, Stop> {
    let rows = rows(question);
    let position = |value: &str| rows.iter().position(|row| row.value == value);
    let default = question.default.as_deref().unwrap_or_default();
    let menu = if question.is_list {
        Menu::of_several(
            &question.prompt,
            &rows,
            split(default).filter_map(position).collect(),
        )
    } else {
        Menu::of_one(&question.prompt, &rows, position(default))
    };
    menu.run().map_err(Stop::Terminal)
}

/// Each choice and its description, in two columns.
fn rows(question: &Question) -> Vec<MenuRow> {
    let choices = question.choices.iter();
    let mut cells: Vec<[&str; 2]> = choices.map(|it| [&*it.value, &*it.about]).collect();
    if question.other.is_some() {
        cells.push(["other", "Type it in"]);
    }
    let widths = cells.iter().map(|[value, _]| value.chars().count());
    let width = widths.max().unwrap_or(0);
    let mut rows = Vec::new();
    for [value, about] in cells {
        rows.push(MenuRow {
            value: value.to_owned(),
            text: printable(format!("{value:width$}  {about}").trim_end()),
            is_always_shown: rows.len() == question.choices.len(),
        });
    }
    rows
}

fn typed(prompt: &str, default: Option<&str>) -> Result<String, Stop> {
    let mut input = Input::<String>::with_theme(&Look)
        .with_prompt(prompt)
        .report(false);
    if let Some(default) = default {
        input = input.default(default.to_owned());
    }
    Ok(input.interact_text()?)
}

/// A whole line is read, so that the Enter after `y` does not answer the next question.
pub fn confirm(prompt: &str, default: bool) -> Result<bool, Stop> {
    loop {
        let answer = typed(prompt, Some(if default { "Y/n" } else { "y/N" }))?;
        let is_yes = match answer.trim().to_lowercase().as_str() {
            "y/n" => default,
            "y" | "yes" => true,
            "n" | "no" => false,
            _ => continue,
        };
        report(
            style("+").green(),
            prompt,
            if is_yes { "yes" } else { "no" },
        );
        return Ok(is_yes);
    }
}

pub fn accepted(question: &Question, answer: &str) {
    report(style("+").green(), &question.prompt, answer);
}

pub fn refused(question: &Question, answer: &str, problems: &[Diagnostic]) {
    report(style("x").red(), &question.prompt, answer);
    findings(problems);
}

fn report(mark: StyledObject<&str>, prompt: &str, answer: &str) {
    let answer = if answer.is_empty() { NONE } else { answer };
    let answer = style(printable(&secret::mask(answer))).cyan();
    anstream::eprintln!(
        "{} {} {}",
        mark.for_stderr(),
        labelled(prompt),
        answer.for_stderr()
    );
}

/// Returns the number of lines that it took.
pub fn hint(text: &str) -> usize {
    let lines = wrapped(text, 2);
    for line in &lines {
        anstream::eprintln!("  {}", style(line).dim().for_stderr());
    }
    lines.len()
}

pub fn findings(all: &[Diagnostic]) {
    for found in all {
        let mark = match found.severity {
            Severity::Error => style("  error:").red(),
            Severity::Warning => style("warning:").yellow(),
        };
        let texts = std::iter::once(&found.message)
            .chain(&found.notes)
            .chain(&found.help);
        let lines: Vec<String> = texts.flat_map(|text| wrapped(text, 9)).collect();
        anstream::eprintln!("{} {}", mark.bold().for_stderr(), lines.join("\n         "));
    }
}

/// Lines that fit the terminal after an indent.
fn wrapped(text: &str, indent: usize) -> Vec<String> {
    let width = usize::from(Term::stderr().size().1)
        .min(100)
        .saturating_sub(indent);
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(printable) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word),
        }
    }
    lines
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn labelled(prompt: &str) -> String {
    if prompt.ends_with('?') {
        prompt.to_owned()
    } else {
        format!("{prompt}:")
    }
}

/// How prompts are drawn.
struct Look;

impl Theme for Look {
    fn format_prompt(&self, f: &mut dyn Write, prompt: &str) -> fmt::Result {
        write!(
            f,
            "{} {}",
            style("?").yellow().for_stderr(),
            style(prompt).bold().for_stderr()
        )
    }

    fn format_input_prompt(
        &self,
        f: &mut dyn Write,
        prompt: &str,
        default: Option<&str>,
    ) -> fmt::Result {
        self.format_prompt(f, &labelled(prompt))?;
        if let Some(text) = default {
            write!(f, " {}", style(format!("[{text}]")).dim().for_stderr())?;
        }
        f.write_char(' ')
    }
}
