//! The regular expressions of the embedded schemas and tables. Users write none.
//!
//! They meet a few short texts each, so `regex-lite`, which compiles quickest, serves best.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use regex_lite::Regex;

/// Whether the pattern matches anywhere in the text. Each is compiled when it is first used.
pub fn is_found(pattern: &str, text: &str) -> bool {
    compiled(pattern).is_match(text)
}

fn compiled(pattern: &str) -> Arc<Regex> {
    static COMPILED: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().expect("no thread panics");
    if let Some(regex) = compiled.get(pattern) {
        return regex.clone();
    }
    let regex = Arc::new(Regex::new(pattern).expect("embedded patterns compile"));
    compiled.insert(pattern.to_owned(), regex.clone());
    regex
}
