//! An openrc for Windows: `set NAME=VALUE` in a .bat file, or `$env:NAME = "VALUE"` in PowerShell.

use super::variables::{Variables, is_setting, split_name};

struct Setting<'a> {
    /// In capitals, since Windows ignores the case of a variable's name.
    name: String,
    /// `None` unless it is a literal.
    value: Option<&'a str>,
}

pub fn recognises(text: &str) -> bool {
    text.lines()
        .filter_map(assignment)
        .any(|found| is_setting(&found.name))
}

pub fn read(text: &str) -> Variables {
    let mut variables = Variables::default();
    for Setting { name, value } in text.lines().filter_map(assignment) {
        variables.set(&name, value);
    }
    variables
}

fn assignment(line: &str) -> Option<Setting<'_>> {
    // In a .bat file, `@` only keeps the line from being shown.
    let line = line.trim().trim_start_matches('@');
    batch(line).or_else(|| powershell(line))
}

fn batch(line: &str) -> Option<Setting<'_>> {
    let rest = after("set ", line)?.trim_start();
    // `set /p` asks the user, and what follows the sign is the question.
    let prompted = after("/p ", rest);
    let (name, value) = prompted.unwrap_or(rest).trim_matches('"').split_once('=')?;
    let is_literal = prompted.is_none() && !value.contains(['%', '&']);
    Some(Setting {
        name: name.trim().to_ascii_uppercase(),
        value: is_literal.then(|| value.trim().trim_matches('"')),
    })
}

fn powershell(line: &str) -> Option<Setting<'_>> {
    let (name, rest) = split_name(after("$env:", line)?);
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    // Variables and escapes work only in double quotes.
    let double_quoted = quoted('"', value).filter(|text| !text.contains(['$', '`']));
    Some(Setting {
        name: name.to_ascii_uppercase(),
        value: quoted('\'', value).or(double_quoted),
    })
}

fn quoted(quote: char, text: &str) -> Option<&str> {
    let (inside, _) = text.strip_prefix(quote)?.split_once(quote)?;
    Some(inside)
}

/// What follows a keyword in any letter case.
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
