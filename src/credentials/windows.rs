//! An openrc for Windows: `set NAME=VALUE` in a .bat file, or `$env:NAME = "VALUE"` in PowerShell.

use super::settings::{Variables, split_name};

pub fn recognises(text: &str) -> bool {
    text.lines()
        .filter_map(assignment)
        .any(|(name, _)| name.starts_with("OS_") || name.starts_with("OVH_"))
}

pub fn read(text: &str) -> Variables {
    let mut variables = Variables::default();
    for (name, value) in text.lines().filter_map(assignment) {
        variables.set(&name, value);
    }
    variables
}

/// The name, in capitals as Windows ignores case, and the value if it is a literal.
fn assignment(line: &str) -> Option<(String, Option<&str>)> {
    let line = line.trim().trim_start_matches('@');
    let (name, value) = batch(line).or_else(|| powershell(line))?;
    Some((name.to_ascii_uppercase(), value))
}

fn batch(line: &str) -> Option<(&str, Option<&str>)> {
    let rest = after("set ", line)?.trim_start();
    let prompted = after("/p ", rest);
    let (name, value) = prompted.unwrap_or(rest).trim_matches('"').split_once('=')?;
    let is_literal = prompted.is_none() && !value.contains(['%', '&']);
    Some((
        name.trim(),
        is_literal.then(|| value.trim().trim_matches('"')),
    ))
}

fn powershell(line: &str) -> Option<(&str, Option<&str>)> {
    let (name, rest) = split_name(after("$env:", line)?);
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    let quoted = |quote: char| Some(value.strip_prefix(quote)?.split_once(quote)?.0);
    Some((
        name,
        quoted('\'').or(quoted('"').filter(|text| !text.contains(['$', '`']))),
    ))
}

fn after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn takes_literals_only() {
        for (line, value) in [
            ("set OS_X=a b", Some("a b")),
            ("@SET \"os_x=a\"", Some("a")),
            ("set OS_X=\"a\"", Some("a")),
            ("$Env:OS_X = 'a' # b", Some("a")),
            ("$env:OS_X=\"a\"", Some("a")),
            ("set /p OS_X=Region?", None),
            ("set OS_X=%OTHER%", None),
            ("$env:OS_X = Read-Host 'Region'", None),
            ("$env:OS_X = \"$other\"", None),
        ] {
            assert!(super::recognises(line), "{line}");
            assert_eq!(super::read(line).get("OS_X"), value, "{line}");
        }
    }
}
