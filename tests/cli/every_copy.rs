//! `*` in a `{ref}`, which gives a list with every copy.
