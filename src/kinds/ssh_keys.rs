//! `ssh_keys`.

use super::definition::Definition;
use super::subject::Subject;
use super::{ibm, keypairs};
use crate::diagnostic::{Code, error};

pub(super) const DEFINITION: Definition = Definition {
    kind: "ssh_keys",
    prepare,
    main_type: "ibm_is_ssh_key",
    plain_fields: &[("public_key", "public_key"), ("tags", "tags")],
    recognise: ibm::recognise_resource_group,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if subject.item.is_existing() {
        return;
    }
    ibm::claim_name(subject);
    ibm::resource_group(subject);
    let span = subject.fields.span_of("public_key");
    match keypairs::public_key(subject) {
        Some("ssh-ed25519") => subject.set("type", "ed25519"),
        Some("ssh-rsa") => subject.set("type", "rsa"),
        Some(other) => {
            let problem =
                error(Code::NotOffered, format!("IBM Cloud takes no {other} keys")).at(span);
            subject.report(problem.help("make one with `ssh-keygen -t ed25519`"));
        }
        None => return,
    }
    let blob = subject
        .fields
        .text_of("public_key")
        .and_then(|key| key.split_whitespace().nth(1));
    if let Some((_, other)) = subject.claim(format!("ssh key {} {blob:?}", subject.place.id), span)
    {
        let problem = error(
            Code::NameClash,
            format!("one public key is registered twice in {}", subject.place.id),
        );
        let help =
            "IBM Cloud takes it once a region: keep one, and look it up elsewhere with `existing`";
        subject.report(problem.at(span).label(other.span, "also here").help(help));
    }
}
