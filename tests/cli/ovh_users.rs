//! OVHcloud's `project_users`: roles, keys and policies.
