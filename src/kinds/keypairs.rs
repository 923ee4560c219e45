//! `keypairs`, and public keys wherever they stand.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Row};
use crate::hcl;

pub(super) const KEYPAIR: &str = "openstack_compute_keypair_v2";

pub(super) const DEFINITION: Definition = Definition {
    kind: "keypairs",
    prepare,
    main_type: KEYPAIR,
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if subject.item.is_existing() {
        return;
    }
    subject.claim_name(subject.place.id.as_str());
    let name = &subject.item.name;
    if !name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || " _-@.".contains(c))
    {
        let problem = error(
            Code::InvalidName,
            "a keypair's name holds only letters, digits, spaces, `_`, `-`, `@` and `.`",
        );
        subject.report(problem.at(subject.fields.span_of("name")));
    }
    public_key(subject);
}

/// Checks and trims `public_key`, and returns its algorithm. The provider compares keys byte for
/// byte, so a final line break would replace one.
pub(super) fn public_key<'a>(subject: &mut Subject<'a>) -> Option<&'a str> {
    let node = subject.fields.get("public_key")?;
    let key = node.text()?.trim();
    let mut words = key.split_whitespace();
    let (algorithm, blob) = (
        words.next().unwrap_or_default(),
        words.next().unwrap_or_default(),
    );
    let fault = if key.starts_with("----") {
        "convert it to OpenSSH's one-line form with `ssh-keygen -i -f FILE`"
    } else if key.lines().count() > 1 {
        "give one key, on one line"
    } else if key.ends_with(".pub") && blob.is_empty() {
        "to read a file, write `{file: PATH}`"
    } else if !["ssh-", "ecdsa-", "sk-"]
        .iter()
        .any(|start| algorithm.starts_with(start))
    {
        "it starts with its type, such as `ssh-ed25519`: see the `.pub` file"
    } else if !STANDARD
        .decode(blob)
        .is_ok_and(|blob| is_whole(&blob, algorithm))
    {
        "it is cut short or altered: copy it again from the `.pub` file"
    } else {
        subject.set("public_key", key);
        return Some(algorithm);
    };
    subject.report(
        error(Code::InvalidPublicKey, "this is not an OpenSSH public key")
            .at(node.span)
            .help(fault),
    );
    None
}

/// A key is a run of fields, each after its length, and the first repeats the algorithm.
fn is_whole(mut blob: &[u8], algorithm: &str) -> bool {
    let mut fields = Vec::new();
    while let Some((length, rest)) = blob.split_first_chunk()
        && let Some((field, rest)) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)
    {
        fields.push(field);
        blob = rest;
    }
    let least = if algorithm == "ssh-ed25519" { 2 } else { 3 };
    blob.is_empty() && fields.len() >= least && fields[0] == algorithm.as_bytes()
}

fn recognise(_: &mut Estate, row: &mut Row) -> Option<()> {
    let key = row.main().text("public_key");
    // As text it would be trimmed, and the line break that `file()` left would replace the keypair.
    row.set(
        "public_key",
        if key == key.trim() {
            key.into()
        } else {
            json!({"hcl": hcl::quote(key)})
        },
    );
    Some(())
}
