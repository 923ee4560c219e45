//! The variables through which an account's credentials reach its providers.

use tera::{Map, Value};

use super::draft::Draft;
use crate::catalog;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::model::{Account, Stack};

/// Declares the variables that a provider needs. Returns them by the argument that each fills.
pub(super) fn declare(
    provider: &str,
    account: &Account,
    draft: &mut Draft,
    diagnostics: &mut Diagnostics,
) -> Value {
    let mut arguments = Map::default();
    let known = catalog::provider(provider).into_iter();
    for credential in known.flat_map(|known| known.credentials_for(account.auth)) {
        let name = format!("{}_{}", account.prefix(), credential.variable());
        let code = Value::safe_string(&format!("var.{name}"));
        arguments.insert(credential.argument.as_str().into(), code);
        let description = format!("The {} of account {}.", credential.what, account.key);
        let description = hcl::quote(&description);
        match draft.variables.get(&name) {
            // Another alias of the account has declared it.
            Some(other) if other.get("description") == Some(&description) => {}
            Some(_) => diagnostics.push(taken(&name, account, draft.stack)),
            None => {
                let block = variable(&name, description);
                draft.variables.insert(name, block);
            }
        }
    }
    arguments.into()
}

/// Ephemeral, so that it stays out of plan files.
fn variable(name: &str, description: String) -> Block {
    let why = "An empty value would make the provider use whatever the environment holds.";
    let not_empty = Block::new("validation", &[])
        .with("condition", format!("var.{name} != \"\""))
        .with("error_message", hcl::quote(why));
    Block::new("variable", &[name])
        .with("description", description)
        .with("type", "string")
        .with("sensitive", "true")
        .with("ephemeral", "true")
        .with("nullable", "false")
        .with_block(not_empty)
}

fn taken(name: &str, account: &Account, stack: &Stack) -> Diagnostic {
    let message = format!(
        "account `{}` needs the variable `{name}`, which is taken",
        account.key
    );
    let declared = stack.variables.iter().find(|pair| &*pair.key == name);
    error(Code::NameClash, message)
        .at(declared.map_or(account.span, |pair| pair.span))
        .help("rename the variable or the account")
}
