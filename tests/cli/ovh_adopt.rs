//! `adopt`, for OVHcloud's users, lifecycle rules and node pools.
