//! What all names that are stored as text have in common.

use heck::ToSnakeCase;
use smol_str::{SmolStr, SmolStrBuilder};

/// Declares a name that is compared, sorted, stored and printed as its text. It is cheap to clone.
macro_rules! text_name {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(smol_str::SmolStr);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }

        impl From<smol_str::SmolStr> for $name {
            fn from(text: smol_str::SmolStr) -> Self {
                Self(text)
            }
        }

        impl From<&$name> for String {
            fn from(name: &$name) -> Self {
                name.0.to_string()
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, text: &&str) -> bool {
                self.0 == *text
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

pub(super) use text_name;

/// The pieces as one text. A short one needs no allocation.
pub fn joined<const N: usize>(pieces: [&str; N]) -> SmolStr {
    let mut text = SmolStrBuilder::new();
    for piece in pieces {
        text.push_str(piece);
    }
    text.finish()
}

/// A key as part of a name in HCL.
pub fn snake_case(text: &str) -> SmolStr {
    let is_word = |word: &[u8]| {
        !word.is_empty()
            && word
                .iter()
                .all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'))
    };
    // Most keys are written that way, and to convert one takes many times as long as to look.
    if text.as_bytes().split(|&byte| byte == b'_').all(is_word) {
        text.into()
    } else {
        text.to_snake_case().into()
    }
}

/// Where the dots are. On texts as short as names, this is much quicker than `match_indices`.
pub fn dots(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let bytes = text.bytes().enumerate();
    bytes.filter_map(|(at, byte)| (byte == b'.').then_some(at))
}
