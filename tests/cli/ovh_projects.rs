//! OVHcloud's `projects`: ordered, imported, looked up, and used by a later stack.
