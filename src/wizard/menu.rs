//! A list to pick from. A long one is narrowed by typing.
//!
//! `dialoguer` has no list that can be both searched and ticked, nor one with nothing preselected.

use std::io;

use dialoguer::console::{Key, Term, style, truncate_str};

/// A page of rows. With its prompt and an error above it, it fits 24 lines.
const PAGE: usize = 17;
/// A list with more rows than this is searched.
const FEW_ROWS: usize = 8;

pub struct MenuRow {
    pub value: String,
    /// What is shown, and searched.
    pub text: String,
    /// Whether it stays in the list whatever is typed, as "other" does.
    pub is_always_shown: bool,
}

pub struct Menu<'a> {
    prompt: &'a str,
    rows: &'a [MenuRow],
    /// For a list of which several can be picked: those that are, in the order of ticking.
    ticked: Option<Vec<usize>>,
    search: String,
    /// The rows that fit the search, best first.
    shown: Vec<usize>,
    /// A position in `shown`.
    active: Option<usize>,
}

impl<'a> Menu<'a> {
    /// A long list with no default starts on no row, so that Enter alone picks nothing.
    pub fn of_one(prompt: &'a str, rows: &'a [MenuRow], default: Option<usize>) -> Self {
        Self {
            prompt,
            rows,
            ticked: None,
            search: String::new(),
            shown: (0..rows.len()).collect(),
            active: default.or((rows.len() <= FEW_ROWS).then_some(0)),
        }
    }

    pub fn of_several(prompt: &'a str, rows: &'a [MenuRow], ticked: Vec<usize>) -> Self {
        Self {
            ticked: Some(ticked),
            ..Self::of_one(prompt, rows, Some(0))
        }
    }

    /// The positions of the rows that the user picks. The menu then leaves the screen.
    pub fn run(mut self) -> io::Result<Vec<usize>> {
        let terminal = Term::buffered_stderr();
        loop {
            let lines = self.lines();
            // A line that wrapped would not be cleared whole.
            let width = usize::from(terminal.size().1).saturating_sub(1);
            for line in &lines {
                terminal.write_line(&truncate_str(line, width, ""))?;
            }
            terminal.flush()?;
            let picked = self.press(terminal.read_key()?);
            terminal.clear_last_lines(lines.len())?;
            if let Some(picked) = picked {
                terminal.flush()?;
                return Ok(picked);
            }
        }
    }

    fn is_searched(&self) -> bool {
        self.rows.len() > FEW_ROWS
    }

    /// The answer, if this key gives it.
    fn press(&mut self, key: Key) -> Option<Vec<usize>> {
        match key {
            Key::Enter => return self.answer(),
            Key::Char(' ') if self.ticked.is_some() => self.tick(),
            Key::Char(' ') if !self.is_searched() => return self.answer(),
            Key::Char(letter) if self.is_searched() && !letter.is_control() => {
                self.search_for(format!("{}{letter}", self.search));
            }
            Key::Backspace if self.search.pop().is_some() => self.search_for(self.search.clone()),
            Key::Escape if self.is_searched() => self.search_for(String::new()),
            Key::ArrowDown | Key::Tab | Key::Char('j') => self.move_by(1),
            Key::ArrowUp | Key::BackTab | Key::Char('k') => self.move_by(-1),
            Key::ArrowRight | Key::PageDown => self.turn_page(1),
            Key::ArrowLeft | Key::PageUp => self.turn_page(-1),
            _ => {}
        }
        None
    }

    fn active_row(&self) -> Option<usize> {
        self.shown.get(self.active?).copied()
    }

    fn answer(&self) -> Option<Vec<usize>> {
        let Some(mut ticked) = self.ticked.clone() else {
            return Some(vec![self.active_row()?]);
        };
        // Whoever types a name and presses Enter wants that one.
        if !self.search.is_empty() {
            let found = self.active_row()?;
            if !ticked.contains(&found) {
                ticked.push(found);
            }
        }
        Some(ticked)
    }

    /// The whole list comes back, for the next search.
    fn tick(&mut self) {
        let (Some(row), Some(ticked)) = (self.active_row(), &mut self.ticked) else {
            return;
        };
        if ticked.contains(&row) {
            ticked.retain(|other| *other != row);
        } else {
            ticked.push(row);
        }
        self.search_for(String::new());
        self.active = Some(row);
    }

    fn search_for(&mut self, search: String) {
        let wanted = search.to_lowercase();
        self.shown = (0..self.rows.len()).collect();
        if !wanted.is_empty() {
            let rank = |row: &usize| self.rows[*row].rank(&wanted);
            self.shown.retain(|row| rank(row).is_some());
            self.shown.sort_by_key(rank);
        }
        self.active = (!wanted.is_empty() || self.ticked.is_some()).then_some(0);
        self.search = search;
    }

    fn move_by(&mut self, step: isize) {
        let count = self.shown.len().max(1) as isize;
        let from = self.active.map_or(step.min(0).abs() - 1, |at| at as isize);
        self.active = Some((from + step).rem_euclid(count) as usize);
    }

    fn turn_page(&mut self, step: isize) {
        let pages = self.shown.len().div_ceil(PAGE).max(1) as isize;
        let page = (self.active.unwrap_or(0) / PAGE) as isize;
        self.active = Some((page + step).rem_euclid(pages) as usize * PAGE);
    }

    fn lines(&self) -> Vec<String> {
        let mark = style("?").yellow().for_stderr();
        let prompt = style(self.prompt).bold().for_stderr();
        let mut lines = vec![format!("{mark} {prompt}{} {}", self.keys(), self.search)];
        let first = self.active.unwrap_or(0) / PAGE * PAGE;
        for (position, &row) in self.shown.iter().enumerate().skip(first).take(PAGE) {
            let tick = match &self.ticked {
                Some(ticked) if ticked.contains(&row) => "[x] ",
                Some(_) => "[ ] ",
                None => "",
            };
            let text = format!("{tick}{}", self.rows[row].text);
            lines.push(if self.active == Some(position) {
                style(format!("> {text}")).cyan().for_stderr().to_string()
            } else {
                format!("  {text}")
            });
        }
        if self.shown.is_empty() {
            lines.push("  Nothing fits. Backspace widens the search.".to_owned());
        }
        lines
    }

    fn keys(&self) -> String {
        let keys = [
            (self.is_searched(), "type to search"),
            (self.ticked.is_some(), "Space ticks, Enter ends"),
            (self.shown.len() > PAGE, "Right for more"),
        ];
        let keys: Vec<&str> = keys.iter().filter(|it| it.0).map(|it| it.1).collect();
        if keys.is_empty() {
            String::new()
        } else {
            format!(" ({})", keys.join(", "))
        }
    }
}

impl MenuRow {
    /// How well it fits a search in lower case. The least is the best.
    fn rank(&self, wanted: &str) -> Option<usize> {
        let (value, text) = (self.value.to_lowercase(), self.text.to_lowercase());
        let fits = [
            value == wanted,
            value.starts_with(wanted),
            text.contains(wanted),
            self.is_always_shown,
        ];
        fits.iter().position(|fits| *fits)
    }
}
