//! What a project must have generated before, for an error to be only a warning.
//!
//! A check that is newer than a project must not lock it out, and nor must a fact of ours that has
//! gone stale. So such a check names what it objects to, and `precedent` looks for that in the lock.

#[derive(Clone, Debug)]
pub enum Held {
    /// Built with [`Held::item`].
    Item {
        /// Among the items of the stack that is being checked.
        index: usize,
        /// `None` for all of its parts.
        part: Option<String>,
        /// Paths such as `network.uuid`, or `None` for all of them.
        arguments: Option<Vec<String>>,
    },
    /// The stack's backend.
    Backend,
    /// The provider configurations of the account with this key.
    Account(String),
    /// This code, anywhere in the stack's generated files.
    Code(String),
    /// A path that the resource with this address in its module ignores.
    Ignored { address: String, path: String },
}

impl Held {
    /// An item with all its parts and all their arguments, as they are rendered.
    pub fn item(index: usize) -> Self {
        Self::Item {
            index,
            part: None,
            arguments: None,
        }
    }

    /// Only this part of the item. The main one has the empty name.
    pub fn part(mut self, name: &str) -> Self {
        if let Self::Item { part, .. } = &mut self {
            *part = Some(name.to_owned());
        }
        self
    }

    /// Only these arguments of the item, set or not. With none, it is enough that the item is there.
    pub fn arguments<T: AsRef<str>>(mut self, paths: impl IntoIterator<Item = T>) -> Self {
        if let Self::Item { arguments, .. } = &mut self {
            let paths = paths.into_iter().map(|path| path.as_ref().to_owned());
            *arguments = Some(paths.collect());
        }
        self
    }
}
