//! The program that plans and applies a project, as hints and READMEs name it.

use std::fmt;

/// The inventory's top-level `engine`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Engine {
    /// OpenTofu
    #[default]
    Tofu,
    /// HashiCorp Terraform
    Terraform,
}

impl Engine {
    /// What the key says, if anything. The schema refuses other names.
    pub fn named(name: Option<&str>) -> Self {
        let known = name.and_then(|name| clap::ValueEnum::from_str(name, true).ok());
        known.unwrap_or_default()
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Tofu => "tofu",
            Self::Terraform => "terraform",
        }
    }

    /// Hints are written for `tofu` all over the code, and pass through here as they are printed.
    /// A command is what follows a backtick, a pipe, `&&` or an indent.
    pub fn retell(self, hint: &str) -> String {
        let mut retold = hint.to_owned();
        for lead in ["`", "| ", "&& ", "  "] {
            retold = retold.replace(&format!("{lead}tofu "), &format!("{lead}{self} "));
        }
        retold
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.program())
    }
}
