//! The value `{json}`.
