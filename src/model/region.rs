//! One region of an account: what the inventory declares, over what the catalog knows.

use crate::catalog;
use crate::source::Span;

pub struct Region {
    /// In the catalog's spelling.
    pub name: String,
    pub span: Span,
    pub country: Option<String>,
    pub auth_url: Option<String>,
    /// The storage region that holds its buckets, databases and registries.
    pub storage: Option<String>,
    /// Empty unless it has several.
    pub zones: Vec<String>,
    pub(super) local_zone: bool,
    pub facts: Option<&'static catalog::Region>,
}

impl Region {
    /// A small site, which lacks many of its cloud's services.
    pub fn is_local_zone(&self) -> bool {
        self.local_zone
    }
}
