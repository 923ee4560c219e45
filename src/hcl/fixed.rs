//! What can be known of a value from its code alone.

use hcl_edit::expr::Expression;
use hcl_edit::template::{Element, Template};

use super::traversal::{is_only_names, list_items};

/// The text of a value, without whatever the engine fills in.
pub struct FixedText {
    pub text: String,
    /// Nothing is filled in.
    pub is_whole: bool,
}

/// One for a value, and one for each item of a list. `None` for code that may yield anything.
pub fn fixed_texts(code: &str) -> Option<Vec<FixedText>> {
    if let Some(text) = super::literal::unquote(code) {
        return Some(vec![whole(text)]);
    }
    // The full parser is slow, and a reference has no text.
    if code.starts_with(char::is_alphabetic) && !code.starts_with("jsonencode(") {
        return None;
    }
    // Nor has a list of references, but its items still count.
    if code.starts_with('[') {
        let items = list_items(code);
        if items.iter().all(|item| is_only_names(item)) {
            return Some(items.iter().map(|_| unknown()).collect());
        }
    }
    let body = hcl_edit::parser::parse_body(&format!("x = {code}\n")).ok()?;
    Some(match &body.get_attribute("x")?.value {
        Expression::Array(items) => items.iter().map(fixed_text).collect(),
        value => vec![fixed_text(value)],
    })
}

fn fixed_text(value: &Expression) -> FixedText {
    match value {
        Expression::String(text) => whole(text.to_string()),
        Expression::Number(number) => whole(number.value().to_string()),
        Expression::Parenthesis(inner) => fixed_text(inner.inner()),
        Expression::StringTemplate(template) => literals(template),
        Expression::HeredocTemplate(heredoc) => literals(&heredoc.template),
        Expression::FuncCall(call) if call.name.name.as_str() == "jsonencode" => FixedText {
            text: call.args.iter().map(texts_in).collect(),
            is_whole: false,
        },
        _ => unknown(),
    }
}

/// Those of a list or an object, joined. Its JSON holds them all.
fn texts_in(value: &Expression) -> String {
    match value {
        Expression::Array(items) => items.iter().map(texts_in).collect(),
        Expression::Object(pairs) => pairs.iter().map(|(_, it)| texts_in(it.expr())).collect(),
        _ => fixed_text(value).text,
    }
}

fn literals(template: &Template) -> FixedText {
    let pieces: Vec<&str> = template
        .iter()
        .filter_map(Element::as_literal)
        .map(|text| text.as_str())
        .collect();
    FixedText {
        is_whole: pieces.len() == template.len(),
        text: pieces.concat(),
    }
}

fn whole(text: String) -> FixedText {
    FixedText {
        text,
        is_whole: true,
    }
}

fn unknown() -> FixedText {
    FixedText {
        text: String::new(),
        is_whole: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_one_text_for_each_item() {
        for (code, expected) in [
            ("[]", vec![]),
            ("[a.b.name, var.c]", vec!["", ""]),
            ("[\n  a.b, # why\n  c.d,\n]", vec!["", ""]),
            ("[f(a.b, c.d)]", vec![""]),
            ("[[a.b, c.d]]", vec![""]),
            ("[a.b, \"web\", 4]", vec!["", "web", "4"]),
        ] {
            let found = fixed_texts(code).unwrap();
            let texts: Vec<_> = found.iter().map(|fixed| fixed.text.as_str()).collect();
            assert_eq!(texts, expected, "{code}");
        }
    }
}
