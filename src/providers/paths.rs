//! A rule names an argument by its path, such as `network.uuid`. `network.#` is how many blocks there are.

/// Whether one of `paths` is the argument, a block around it, or a part of its value.
pub fn covers(paths: &[String], argument: &str) -> bool {
    paths
        .iter()
        .any(|path| is_within(argument, path) || is_within(path, argument))
}

/// A path of `ignore_changes` as a record spells it: `network[0].name` is `network.0.name`.
pub fn dotted(path: &str) -> String {
    path.replace("].", ".").replace('[', ".")
}

/// Whether the argument is at `path`, or nested in it.
pub fn is_within(argument: &str, path: &str) -> bool {
    argument
        .strip_prefix(path)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
