//! Facts about clouds and their providers, stated once in the data files beside this one.
//!
//! The rest of the program asks a [`Cloud`] what it has or needs, and never what it is called.

mod auth;
mod backend;
mod cloud;
mod clouds;
mod countries;
mod embedded;
mod provider;
mod region;

pub use auth::Auth;
pub use backend::{BACKENDS, BackendType, Coordinate, Form, backend_type};
pub use cloud::{Cloud, Endpoint, Offer, Preset};
pub use clouds::{
    CLOUDS, OVH, cloud, cloud_of, endpoint, endpoint_of, endpoints, is_cloud_provider,
    is_site_provider, preset, presets, signing_in_at, storage_region, storage_regions,
    subsidiaries,
};
pub use countries::country_name;
pub use provider::{Api, Credential, PROVIDERS, Preflight, Provider, provider};
pub use region::{Region, is_within, region};
