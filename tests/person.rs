//! Someone who answers the wizard in a pseudo-terminal of 80 columns. Both suites use this.

// Each suite uses its own part of it.
#![allow(dead_code)]

use std::path::Path;
use std::process::Command;

use rexpect::session::PtySession;

/// Runs its arguments, outlives a Ctrl-C, and says how they left the terminal.
const SHELL: &str = r#"trap : INT; stty rows 24 cols 80 echo; before=$(stty -g); PATH= "$@"; status=$?
[ "$(stty -g)" = "$before" ] && echo "left with status $status" || echo "left with a changed terminal""#;

pub struct Person {
    session: PtySession,
    screen: String,
}

impl Person {
    /// `home` is also the working folder.
    pub fn runs(home: &Path, args: &[&str]) -> Self {
        let mut command = Command::new("sh");
        command
            .args(["-c", SHELL, "sh", crate::project::BINARY])
            .args(args);
        command
            .current_dir(home)
            .env("HOME", home)
            .env("TERM", "xterm")
            .env("NO_COLOR", "1");
        let session =
            rexpect::session::spawn_command(command, Some(30_000)).expect("a pseudo-terminal");
        Self {
            session,
            screen: String::new(),
        }
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        match self.session.exp_string(text) {
            Ok(before) => self.screen += &(before + text),
            Err(problem) => panic!("{}\n{problem}", self.screen),
        }
        self
    }

    pub fn presses(&mut self, keys: &str) -> &mut Self {
        self.session
            .send(keys)
            .and_then(|_| self.session.flush())
            .expect("an open terminal");
        self
    }

    /// An empty answer takes the default.
    #[track_caller]
    pub fn types(&mut self, prompt: &str, answer: &str) -> &mut Self {
        self.sees(&format!("? {prompt}"))
            .presses(&format!("{answer}\n"))
    }

    #[track_caller]
    pub fn chooses(&mut self, prompt: &str, value: &str) -> &mut Self {
        let is_searched = self.sees_menu(prompt);
        self.finds(value, is_searched).presses("\n")
    }

    #[track_caller]
    pub fn ticks(&mut self, prompt: &str, values: &[&str]) -> &mut Self {
        let is_searched = self.sees_menu(prompt);
        for value in values {
            self.finds(value, is_searched).presses(" ");
        }
        self.presses("\n")
    }

    /// All that was on the screen. The terminal must be as it was found, with its cursor shown.
    #[track_caller]
    pub fn leaves_with(&mut self, status: i32) -> String {
        self.sees(&format!("left with status {status}\r"));
        assert!(
            self.screen.rfind("\x1b[?25l") <= self.screen.rfind("\x1b[?25h"),
            "the cursor is hidden"
        );
        self.screen.replace("\r\n", "\n")
    }

    /// Whether its list is searched by typing.
    #[track_caller]
    fn sees_menu(&mut self, prompt: &str) -> bool {
        let start = self.sees(&format!("? {prompt}")).screen.len();
        self.sees("\n").screen[start..].contains("type to search")
    }

    #[track_caller]
    fn finds(&mut self, value: &str, is_searched: bool) -> &mut Self {
        if is_searched {
            self.presses(value)
        } else {
            self.moves_to(value)
        }
    }

    #[track_caller]
    fn moves_to(&mut self, value: &str) -> &mut Self {
        for _ in 0..60 {
            let (before, row) = self.session.exp_regex(r"> (\[.\] )?\S+\s").expect("a menu");
            self.screen += &(before + &row);
            if row.split_whitespace().last() == Some(value) {
                return self;
            }
            self.presses("j");
        }
        panic!("the menu has no `{value}`:\n{}", self.screen)
    }
}
