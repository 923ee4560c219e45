//! The `lifecycle` of an OVHcloud bucket.
