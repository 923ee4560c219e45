//! `dns_records`.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Row};
use crate::yaml::Node;

/// The longest string in a TXT record.
const STRING_BYTES: usize = 255;

pub(super) const DEFINITION: Definition = Definition {
    kind: "dns_records",
    prepare,
    main_type: "ovh_domain_zone_record",
    plain_fields: &[
        ("zone", "zone"),
        ("subdomain", "subdomain"),
        ("type", "fieldtype"),
        ("target", "target"),
        ("ttl", "ttl"),
    ],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    if fields
        .get("ttl")
        .and_then(Node::integer)
        .is_some_and(|ttl| (1..60).contains(&ttl))
    {
        let problem =
            error(Code::InvalidValue, "a TTL is at least 60 seconds").at(fields.span_of("ttl"));
        subject.report(problem.help("raise it, or leave it out for the zone's own"));
    }
    let Some(record_type) = fields.text_of("type") else {
        return;
    };
    owner(subject, record_type);
    match fields.text_of("target") {
        Some(target) if record_type == "TXT" => {
            subject.set("target", quoted(target.trim_end_matches('\n')))
        }
        Some(target) if record_type == "CAA" => subject.set("target", caa_quoted(target)),
        Some(target) => check_target(subject, record_type, target),
        None => {}
    }
}

/// The name that the record stands at, and what else stands there.
fn owner(subject: &mut Subject, record_type: &str) {
    let (fields, span) = (subject.fields, subject.item.span);
    let subdomain = fields.get("subdomain").map_or(Some(""), Node::text);
    let Some((subdomain, zone)) = subdomain.zip(fields.text_of("zone")) else {
        return;
    };
    let is_apex = matches!(subdomain, "" | "@");
    let name = if is_apex {
        zone.to_owned()
    } else {
        format!("{subdomain}.{zone}")
    }
    .to_lowercase();
    if format!(".{subdomain}").ends_with(&format!(".{zone}")) {
        let problem = warning(
            Code::InvalidName,
            format!("this record would stand at {name}"),
        );
        subject.report(
            problem
                .at(fields.span_of("subdomain"))
                .help("leave the zone out of `subdomain`"),
        );
    }
    if record_type == "CNAME" && is_apex {
        let problem = error(Code::InvalidValue, "a zone's own name cannot be a CNAME")
            .at(fields.span_of("type"));
        return subject.report(problem.help("add `subdomain`, or use an A record"));
    }
    let any = subject.claim(format!("record {name}"), span);
    let alias = match record_type {
        "CNAME" => subject.claim(format!("alias {name}"), span).or(any),
        _ => subject.claimed(&format!("alias {name}")),
    };
    // The API would add the record a second time.
    let twin = fields
        .text_of("target")
        .and_then(|to| subject.claim(format!("record {name} {record_type} {to}"), span));
    let (fault, (_, other)) = match (twin, alias) {
        (Some(twin), _) => ("the same record twice", twin),
        (_, Some(alias)) => ("a CNAME beside another record", alias),
        _ => return,
    };
    let problem = error(Code::NameClash, format!("{name} would have {fault}")).at(span);
    let problem = problem.label(
        other.span,
        format!("the other one, in stack `{}`", other.stack),
    );
    subject.report(
        problem.help("remove one, or change its `subdomain`, as with `{format: \"www.{stack}\"}`"),
    );
}

fn check_target(subject: &mut Subject, record_type: &str, target: &str) {
    let words: Vec<&str> = target.split_whitespace().collect();
    let span = subject.fields.span_of("target");
    let form = match record_type {
        "A" if target.parse::<Ipv4Addr>().is_err() => Some("an IPv4 address"),
        "AAAA" if target.parse::<Ipv6Addr>().is_err() => Some("an IPv6 address"),
        "MX" if !matches!(words[..], [priority, _] if priority.parse::<u16>().is_ok()) => {
            Some("a priority and a host, such as `10 mx.example.com.`")
        }
        _ => None,
    };
    let is_relative = ["CNAME", "DNAME", "MX", "NS", "PTR", "SRV"].contains(&record_type)
        && words
            .last()
            .is_some_and(|host| host.contains('.') && !host.ends_with('.'));
    if let Some(form) = form {
        let problem = error(
            Code::InvalidValue,
            format!("`{target}` does not suit a record of type {record_type}"),
        );
        subject.report(problem.at(span).help(format!("write {form}")));
    } else if is_relative {
        let problem = warning(
            Code::InvalidValue,
            "with no final dot, the zone's name is added to this host",
        );
        subject.report(problem.at(span).help(format!("write `{target}.`")));
    }
}

/// The form in which the API stores a TXT value. Any other would differ on every plan.
fn quoted(text: &str) -> String {
    let mut rest = match text
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
    {
        Some(inner) if inner.contains(['"', '\\']) => return text.to_owned(),
        Some(inner) => inner,
        None => text,
    };
    let mut strings = Vec::new();
    while !rest.is_empty() || strings.is_empty() {
        let end = (0..=STRING_BYTES)
            .rfind(|&at| rest.is_char_boundary(at))
            .unwrap_or(rest.len());
        let (string, after) = rest.split_at(end);
        strings.push(format!(
            "\"{}\"",
            string.replace('\\', "\\\\").replace('"', "\\\"")
        ));
        rest = after;
    }
    strings.join(" ")
}

/// The API refuses a CAA record whose value, after the flags and the tag, has no quotes.
fn caa_quoted(target: &str) -> String {
    match target.trim().splitn(3, ' ').collect::<Vec<_>>()[..] {
        [flags, tag, value] if !value.contains('"') => format!("{flags} {tag} \"{value}\""),
        _ => target.to_owned(),
    }
}

fn recognise(_: &mut Estate, row: &mut Row) -> Option<()> {
    let record = row.main();
    let name = Some(record.text("subdomain"))
        .filter(|name| !name.is_empty())
        .unwrap_or("apex");
    row.title = format!("{name}-{}", record.text("fieldtype")).to_ascii_lowercase();
    Some(())
}
