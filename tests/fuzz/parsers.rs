//! One binary for all parsers, since each would take as long to build. `PARSER` picks one.

#![no_main]

use std::sync::LazyLock;

use scaffold::fuzz;

static PARSER: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("target") => fuzz::target,
    Ok("credentials") => fuzz::credentials,
    Ok("lock") => fuzz::lock,
    Ok("journal") => fuzz::journal,
    Ok("dump") => fuzz::dump,
    Ok("state") => fuzz::state,
    Ok("formatter") => fuzz::formatter,
    Ok("edit") => fuzz::edit,
    Ok("inventory") => fuzz::inventory,
    _ => panic!("set PARSER; see tests/fuzz/run"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(&String::from_utf8_lossy(bytes)));
