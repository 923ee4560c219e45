//! `ssh_keys`.

use crate::diagnostic::{Code, error};
use crate::kinds::{Scope, keypairs};

pub fn prepare(scope: &mut Scope) {
    if scope.item.is_existing() {
        return;
    }
    super::claim_name(scope);
    super::resource_group(scope);
    let span = scope.fields.span_of("public_key");
    match keypairs::public_key(scope) {
        Some("ssh-ed25519") => scope.set("type", "ed25519"),
        Some("ssh-rsa") => scope.set("type", "rsa"),
        Some(other) => {
            let problem =
                error(Code::NotOffered, format!("IBM Cloud takes no {other} keys")).at(span);
            scope.report(problem.help("make one with `ssh-keygen -t ed25519`"));
        }
        None => return,
    }
    let blob = scope
        .fields
        .text_of("public_key")
        .and_then(|key| key.split_whitespace().nth(1));
    if let Some((_, other)) = scope.claim(format!("ssh key {} {blob:?}", scope.place.id), span) {
        let problem = error(
            Code::NameClash,
            format!("one public key is registered twice in {}", scope.place.id),
        );
        let help =
            "IBM Cloud takes it once a region: keep one, and look it up elsewhere with `existing`";
        scope.report(problem.at(span).label(other.span, "also here").help(help));
    }
}
