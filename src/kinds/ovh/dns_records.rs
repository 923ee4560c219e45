//! `dns_records`.

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::diagnostic::{Code, error, warning};
use crate::kinds::Scope;
use crate::yaml::Node;

/// The longest string in a TXT record.
const STRING_BYTES: usize = 255;

pub fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    if fields
        .get("ttl")
        .and_then(Node::integer)
        .is_some_and(|ttl| (1..60).contains(&ttl))
    {
        let problem =
            error(Code::InvalidValue, "a TTL is at least 60 seconds").at(fields.span_of("ttl"));
        scope.report(problem.help("raise it, or leave it out for the zone's own"));
    }
    let Some(record_type) = fields.text_of("type") else {
        return;
    };
    owner(scope, record_type);
    match fields.text_of("target") {
        Some(target) if record_type == "TXT" => {
            scope.set("target", quoted(target.trim_end_matches('\n')))
        }
        Some(target) => check_target(scope, record_type, target),
        None => {}
    }
}

/// The name that the record stands at, and what else stands there.
fn owner(scope: &mut Scope, record_type: &str) {
    let (fields, span) = (scope.fields, scope.item.span);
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
        scope.report(
            problem
                .at(fields.span_of("subdomain"))
                .help("leave the zone out of `subdomain`"),
        );
    }
    if record_type == "CNAME" && is_apex {
        let problem = error(Code::InvalidValue, "a zone's own name cannot be a CNAME")
            .at(fields.span_of("type"));
        return scope.report(problem.help("add `subdomain`, or use an A record"));
    }
    let any = scope.claim(format!("record {name}"), span);
    let alias = match record_type {
        "CNAME" => scope.claim(format!("alias {name}"), span).or(any),
        _ => scope.claimed(&format!("alias {name}")),
    };
    // The API would add the record a second time.
    let twin = fields
        .text_of("target")
        .and_then(|to| scope.claim(format!("record {name} {record_type} {to}"), span));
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
    scope.report(
        problem.help("remove one, or change its `subdomain`, as with `{format: \"www.{stack}\"}`"),
    );
}

fn check_target(scope: &mut Scope, record_type: &str, target: &str) {
    let words: Vec<&str> = target.split_whitespace().collect();
    let span = scope.fields.span_of("target");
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
        scope.report(problem.at(span).help(format!("write {form}")));
    } else if is_relative {
        let problem = warning(
            Code::InvalidValue,
            "with no final dot, the zone's name is added to this host",
        );
        scope.report(problem.at(span).help(format!("write `{target}.`")));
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
