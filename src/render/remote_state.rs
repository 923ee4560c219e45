//! The plain Terraform between two stacks: outputs in the needed one, and a
//! `terraform_remote_state` in the other.

use std::collections::BTreeSet;

use super::value;
use crate::hcl::{self, Block, Statement};
use crate::lock::{NeededState, Offer, Read, StackRecord};
use crate::names::snake_case;

/// The code by which a root reads an output of a needed stack.
pub fn code_of_read(stack: &str, output: &str, offer: &Offer) -> String {
    let label = snake_case(stack);
    let unwrapping = if offer.wrapped { ".value" } else { "" };
    format!("data.terraform_remote_state.{label}.outputs.{output}{unwrapping}")
}

/// Whether the block of a provider holds this value. A retired one goes on reading what was let go.
pub fn configures(read: &Read, provider: &crate::lock::Provider) -> bool {
    let code = code_of_read(&read.stack, &read.output, &read.offer);
    let mut traversals = hcl::traversals(&provider.code).into_iter();
    traversals.any(|traversal| traversal.text == code)
}

/// A data source for each stack that the root reads from.
pub(super) fn data_sources(record: &StackRecord) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (stack, state) in &record.needs {
        let reads = record.reads.values().filter(|read| read.stack == *stack);
        let outputs: BTreeSet<&str> = reads
            .filter(|read| is_in_code(read, record))
            .map(|read| read.output.as_str())
            .collect();
        if !outputs.is_empty() {
            blocks.push(data_source(stack, state, outputs));
        }
    }
    blocks
}

fn is_in_code(read: &Read, record: &StackRecord) -> bool {
    !read.let_go || record.providers.values().any(|it| configures(read, it))
}

fn data_source(stack: &str, state: &NeededState, outputs: BTreeSet<&str>) -> Block {
    let mut backend =
        hcl::parse_block(&state.backend).unwrap_or_else(|| Block::new("backend", &["local"]));
    let mut lifecycle = Block::new("lifecycle", &[]);
    if backend.name() == "local" {
        let path = hcl::quote(&local_path(stack, &backend));
        let message = format!("Apply stack {stack} first: it has no state yet.");
        lifecycle = lifecycle.with_block(condition(
            "precondition",
            // An engine takes no condition that refers to nothing.
            format!("path.root != null && fileexists({path})"),
            &message,
        ));
        backend.set("path", path);
    }
    let outputs = value::list(outputs.into_iter().map(hcl::quote).collect());
    let message = format!(
        "Apply stack {stack} first: it has not been applied since it gained an output that this stack reads."
    );
    lifecycle = lifecycle.with_block(condition(
        "postcondition",
        format!("alltrue([for name in {outputs} : contains(keys(self.outputs), name)])"),
        &message,
    ));
    Block::new("data", &["terraform_remote_state", &snake_case(stack)])
        .with("backend", hcl::quote(backend.name()))
        .with_blank()
        .with("config", settings(&backend))
        .with_block(lifecycle)
}

/// A relative path starts in the needed stack's folder, which stands beside that of the reader.
fn local_path(stack: &str, backend: &Block) -> String {
    let path = backend.literal("path");
    let path = path.as_deref().unwrap_or("terraform.tfstate");
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    if has_drive || path.starts_with(['/', '\\']) {
        path.to_owned()
    } else {
        format!("../{stack}/{path}")
    }
}

/// A block's body as an object, which is how the data source takes nested blocks too.
fn settings(block: &Block) -> String {
    value::object(block.body.iter().filter_map(|statement| match statement {
        Statement::Argument { name, code } => Some((name, code.to_string())),
        Statement::Block(nested) => Some((&nested.kind, settings(nested))),
        Statement::Comment(_) | Statement::Blank => None,
    }))
}

fn condition(kind: &str, code: String, message: &str) -> Block {
    Block::new(kind, &[])
        .with("condition", code)
        .with("error_message", hcl::quote(message))
}

/// The output of a root that gives `code` to other stacks.
pub(super) fn output(name: &str, offer: &Offer, code: String) -> Block {
    let code = if offer.wrapped {
        value::object([("value", code)])
    } else {
        code
    };
    let block = Block::new("output", &[name])
        .with(
            "description",
            hcl::quote("For the stacks that need this one."),
        )
        .with("value", code);
    if offer.secret {
        block.with("sensitive", "true")
    } else {
        block
    }
}
