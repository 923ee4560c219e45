//! IP addresses and ranges.

use std::net::IpAddr;

use heck::ToSnakeCase;
use ipnet::IpNet;

use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::yaml::Node;

/// A range that is right, without reporting one that is not.
pub(super) fn range_of(node: Option<&Node>) -> Option<IpNet> {
    node?.text()?.parse().ok()
}

pub(super) fn overlap(a: IpNet, b: IpNet) -> bool {
    a.contains(&b.network()) || b.contains(&a.network())
}

/// An address or a range as part of a resource's name.
pub(super) fn as_part(text: &str) -> String {
    text.replace("::", "_x_").to_snake_case()
}

fn is_host(address: IpAddr, range: IpNet) -> bool {
    range.contains(&address)
        && address != range.network()
        && (address.is_ipv6() || address != range.broadcast())
}

impl Subject<'_> {
    /// Clouds store a range in its canonical form, and any other would differ on every plan.
    pub(super) fn range(&mut self, node: &Node) -> Option<IpNet> {
        let text = node.text()?;
        let (message, help) = match (text.parse::<IpNet>(), text.parse::<IpAddr>()) {
            (Ok(range), _) if range == range.trunc() => return Some(range),
            (Ok(range), _) => (
                "has bits set past its prefix",
                format!("write `{}`", range.trunc()),
            ),
            (_, Ok(address)) => (
                "has no prefix length",
                format!("for this one address, write `{}`", IpNet::from(address)),
            ),
            _ => (
                "is not a CIDR",
                "write a range such as `10.0.0.0/24`".to_owned(),
            ),
        };
        self.report(
            error(Code::InvalidAddress, format!("`{text}` {message}"))
                .at(node.span)
                .help(help),
        );
        None
    }

    /// An address, which must be a host of the range in `within`, if that is known.
    pub(super) fn address(&mut self, node: &Node, within: Option<&Node>) -> Option<IpAddr> {
        let text = node.text()?;
        let Ok(address) = text.parse::<IpAddr>() else {
            let problem = error(
                Code::InvalidAddress,
                format!("`{text}` is not an IP address"),
            )
            .at(node.span);
            self.report(problem.help("write an address such as `10.0.0.5`"));
            return None;
        };
        if let Some(cidr) = within
            && let Some(range) = range_of(within)
            && !is_host(address, range)
        {
            let problem = error(
                Code::InvalidAddress,
                format!("{address} is not a host address of {range}"),
            )
            .at(node.span);
            self.report(
                problem
                    .label(cidr.span, "the range")
                    .help("choose one inside the range, with `per_region` if ranges differ"),
            );
            return None;
        }
        Some(address)
    }
}
