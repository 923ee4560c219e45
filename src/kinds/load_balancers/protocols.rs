//! A listener's protocol, and what follows from it.

use crate::yaml::Node;

pub(super) fn protocol(listener: &Node) -> &str {
    listener.text_of("protocol").unwrap_or("tcp")
}

/// What a protocol runs over.
pub(super) fn transport(protocol: &str) -> &str {
    match protocol {
        "udp" | "sctp" => protocol,
        _ => "tcp",
    }
}

/// The load balancer ends TLS, and speaks HTTP to the members.
pub(super) fn member_protocol(protocol: &str) -> &str {
    match protocol {
        "terminated_https" => "http",
        _ => protocol,
    }
}
