//! The error for a file that gives no account.

use crate::diagnostic::{Code, Diagnostic, error};

/// It points at no line, since showing one could show a secret.
pub fn refusal(message: impl Into<String>, help: &str) -> Box<Diagnostic> {
    error(Code::CredentialsFile, message).help(help).into()
}
