//! `ansible: true`, and the output that it gives.
