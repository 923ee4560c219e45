//! `{json}` and `*`, as the engines work them out.
