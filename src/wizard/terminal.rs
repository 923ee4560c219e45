//! Puts questions on the terminal. All of it goes to standard error.

use std::fmt::{self, Write};

use dialoguer::console::{StyledObject, Term, style};
use dialoguer::theme::Theme;
use dialoguer::{Input, MultiSelect, Select};

use super::question::{NONE, Question, split};
use super::stop::Stop;
use crate::diagnostic::{Diagnostic, Severity};
use crate::secret;

/// A page of a menu. With its prompt and an error above it, it fits 24 lines.
const ROWS: usize = 17;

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
    let prompt = prompt_with_keys(question, rows.len());
    let default = question.default.as_deref().unwrap_or_default();
    let mut values = question.choices.iter().map(|choice| choice.value.as_str());
    if question.is_list {
        let ticks: Vec<bool> = values
            .map(|value| split(default).any(|item| item == value))
            .collect();
        let menu = MultiSelect::with_theme(&Look)
            .with_prompt(prompt)
            .report(false)
            .max_length(ROWS);
        return Ok(menu.items(rows).defaults(&ticks).interact()?);
    }
    let start = values.position(|value| value == default).unwrap_or(0);
    let menu = Select::with_theme(&Look)
        .with_prompt(prompt)
        .report(false)
        .max_length(ROWS);
    Ok(vec![menu.items(rows).default(start).interact()?])
}

/// Each choice and its description, in two columns.
fn rows(question: &Question) -> Vec<String> {
    let mut rows: Vec<[&str; 2]> = question
        .choices
        .iter()
        .map(|choice| [&*choice.value, &*choice.about])
        .collect();
    if question.other.is_some() {
        rows.push(["other", "Type it in"]);
    }
    let width = rows
        .iter()
        .map(|[value, _]| value.chars().count())
        .max()
        .unwrap_or(0);
    rows.iter()
        .map(|[value, about]| printable(format!("{value:width$}  {about}").trim_end()))
        .collect()
}

fn prompt_with_keys(question: &Question, rows: usize) -> String {
    let mut keys = Vec::new();
    if question.is_list {
        keys.push("Space ticks, Enter ends");
    }
    if rows > ROWS {
        keys.push("Right for more");
    }
    if keys.is_empty() {
        question.prompt.clone()
    } else {
        format!("{} ({})", question.prompt, keys.join(", "))
    }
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

/// How prompts and menus are drawn.
struct Look;

impl Theme for Look {
    fn format_prompt(&self, f: &mut dyn Write, prompt: &str) -> fmt::Result {
        // A menu hides the cursor, and Ctrl-C would leave it so. Showing it again needs no signal handler.
        write!(
            f,
            "\x1b[?25h{} {}",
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

    fn format_select_prompt_item(
        &self,
        f: &mut dyn Write,
        text: &str,
        is_active: bool,
    ) -> fmt::Result {
        if is_active {
            write!(f, "{}", style(format!("> {text}")).cyan().for_stderr())
        } else {
            write!(f, "  {text}")
        }
    }

    fn format_multi_select_prompt_item(
        &self,
        f: &mut dyn Write,
        text: &str,
        is_ticked: bool,
        is_active: bool,
    ) -> fmt::Result {
        self.format_select_prompt_item(
            f,
            &format!("[{}] {text}", if is_ticked { 'x' } else { ' ' }),
            is_active,
        )
    }
}
