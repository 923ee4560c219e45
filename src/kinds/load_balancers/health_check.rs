//! A listener's health check. It has one unless it says `false`.

use super::protocols::{member_protocol, protocol, transport};
use crate::diagnostic::{Code, error};
use crate::kinds::subject::Subject;
use crate::yaml::Node;

/// The type of a health check that states none.
pub(super) fn usual_type(protocol: &str, has_path: bool) -> &str {
    match (transport(protocol), member_protocol(protocol)) {
        ("udp", _) if !has_path => "udp-connect",
        (transport, _) if !has_path => transport,
        (_, "https") => "https",
        _ => "http",
    }
}

/// Octavia checks UDP and SCTP members only in four ways, and others never by UDP or SCTP.
fn check_fits(subject: &mut Subject, written: &Node, check_type: &str, transport: &str) {
    let fits = match check_type {
        "tcp" | "http" => true,
        "udp-connect" | "sctp" => transport != "tcp",
        _ => transport == "tcp",
    };
    if !fits {
        let message = format!("members that speak {transport} cannot have a {check_type} check");
        let problem = error(Code::InvalidValue, message).at(written.span_of("type"));
        subject.report(problem.help("leave `type` out"));
    }
}

pub(super) fn of(subject: &mut Subject, listener: &Node) -> Option<Node> {
    let unstated = Node::map([]);
    let written = listener.get("health_check").unwrap_or(&unstated);
    if written.boolean() == Some(false) {
        return None;
    }
    let asks = written.pair("path").or(written.pair("codes"));
    let usual = usual_type(protocol(listener), asks.is_some());
    let check_type = written.text_of("type").unwrap_or(usual);
    let is_http = check_type.starts_with("http");
    if let Some(asks) = asks.filter(|_| !is_http) {
        let message = format!("a {check_type} check has no `{}`", asks.key);
        let problem = error(Code::ConflictingKeys, message).at(asks.span);
        subject.report(problem.help("remove it, or make the check's `type` `http`"));
    }
    check_fits(subject, written, check_type, transport(protocol(listener)));
    let or = |field: &str, usual: Node| written.get(field).cloned().unwrap_or(usual);
    let interval = written
        .get("interval")
        .and_then(Node::integer)
        .unwrap_or(10);
    Some(Node::map([
        ("type", check_type.to_uppercase().into()),
        ("path", is_http.then(|| or("path", "/".into())).into()),
        ("codes", or("codes", "200".into())),
        ("interval", interval.into()),
        ("timeout", or("timeout", interval.min(5).into())),
        ("retries", or("retries", 3.into())),
    ]))
}
