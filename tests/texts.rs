//! Awkward texts for the tests that text stays text. Both suites use this.

/// Seeded runs of whatever means something to HCL, YAML or a template. All are in Unicode's
/// composed form, which is the only one that the engines keep.
pub fn awkward_texts(seed: u64, count: usize) -> Vec<String> {
    const PIECES: [&str; 44] = [
        "$", "%", "{", "}", "${", "%{", "$${", "%%{", "\\", "\"", "'", "~", "\n", "\r", "\t", " ",
        "#", "//", "/*", "*/", "a", "007", "1.30", "null", "true", "for", "EOT", "\nEOT\n",
        "<<EOT", "{{", "{%", "{#", "é", "日本", "😀", "\u{1}", "\u{2}", "\u{1b}", "\u{7f}",
        "\u{85}", "\u{2028}", "\u{feff}", "var.x", "=",
    ];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = || {
        let text: String = (0..random.usize(1..8))
            .map(|_| PIECES[random.usize(..PIECES.len())])
            .collect();
        if random.bool() { text + "\n" } else { text }
    };
    (0..count).map(|_| text()).collect()
}

/// A text as a double-quoted YAML scalar.
pub fn yaml(text: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii_alphanumeric() {
            c.to_string()
        } else {
            format!("\\U{:08x}", u32::from(c))
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
