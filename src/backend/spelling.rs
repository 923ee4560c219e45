//! One spelling for each form of value that says where a state is. Credentials are left out of it.

use std::collections::BTreeMap;

use crate::catalog::Form;
use crate::secret;

/// `folder` is the stack's, from which a relative file is found.
pub(super) fn of(form: Form, text: &str, folder: &str) -> String {
    match form {
        Form::Exact => text.to_owned(),
        Form::Word => text.to_lowercase(),
        Form::Path => segments(text).join("/"),
        Form::File => file(text, folder),
        Form::Host => url(text).trim_end_matches('/').to_owned(),
        Form::Url => url(text),
        Form::Postgres => postgres(text),
    }
}

/// The names in a path, once `.` and `..` are followed.
fn segments(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names
}

fn file(path: &str, folder: &str) -> String {
    let has_drive = path.get(1..2) == Some(":");
    if path.starts_with('/') {
        format!("/{}", segments(path).join("/"))
    } else if path.starts_with('~') || has_drive {
        segments(path).join("/")
    } else {
        segments(&format!("{folder}/{path}")).join("/")
    }
}

/// The parts of `scheme://user:password@host:port/path?query`, each of which may be missing.
pub(super) struct Url<'a> {
    scheme: &'a str,
    user: &'a str,
    pub password: &'a str,
    host: &'a str,
    path: &'a str,
    query: &'a str,
}

impl<'a> Url<'a> {
    pub fn split(text: &'a str) -> Self {
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        Self {
            scheme,
            user,
            password,
            host,
            path,
            query,
        }
    }

    fn parameters(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let pairs = self.query.split('&').filter(|pair| !pair.is_empty());
        pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")))
    }
}

/// With no scheme: one server does not keep other states for HTTP than for HTTPS.
fn url(text: &str) -> String {
    let url = Url::split(text);
    let is_plain = url.scheme.eq_ignore_ascii_case("http");
    let usual_port = if is_plain { ":80" } else { ":443" };
    let host = url.host.strip_suffix(usual_port).unwrap_or(url.host);
    let mut query: Vec<String> = url
        .parameters()
        .filter(|(name, _)| !secret::is_credential_name(name))
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    query.sort();
    let mark = if query.is_empty() { "" } else { "?" };
    let host = host.trim_end_matches('.').to_lowercase();
    format!("{host}/{}{mark}{}", url.path, query.join("&"))
}

/// `HOST:PORT/DATABASE`, and the name of a connection service if that supplies them.
fn postgres(text: &str) -> String {
    let pairs = if text.starts_with("postgres://") || text.starts_with("postgresql://") {
        pairs_of_url(&Url::split(text))
    } else {
        pairs_of_keywords(text)
    };
    let get = |key: &str| pairs.get(key).copied().filter(|value| !value.is_empty());
    let host = get("host").or(get("hostaddr")).unwrap_or("localhost");
    let port = get("port").unwrap_or("5432");
    // A database that is not named is the user's own.
    let database = get("dbname").or(get("user")).unwrap_or_default();
    let service = get("service").map_or(String::new(), |name| format!(" of service {name}"));
    format!("{}:{port}/{database}{service}", host.to_lowercase())
}

fn pairs_of_url<'a>(url: &Url<'a>) -> BTreeMap<&'a str, &'a str> {
    // The colons of an IPv6 address are inside its brackets.
    let with_port = url
        .host
        .rsplit_once(':')
        .filter(|_| !url.host.ends_with(']'));
    let (host, port) = with_port.unwrap_or((url.host, ""));
    let own = [
        ("host", host.trim_matches(['[', ']'])),
        ("port", port),
        ("dbname", url.path),
        ("user", url.user),
    ];
    own.into_iter().chain(url.parameters()).collect()
}

/// Reads `host=db port = 5432 dbname='my state'`.
fn pairs_of_keywords(text: &str) -> BTreeMap<&str, &str> {
    let mut pairs = BTreeMap::new();
    let mut rest = text;
    while let Some((key, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let (value, following) = match after.strip_prefix('\'') {
            Some(quoted) => quoted.split_once('\'').unwrap_or((quoted, "")),
            None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
        };
        pairs.insert(key.trim(), value);
        rest = following;
    }
    pairs
}
