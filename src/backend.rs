//! What a backend's settings mean, by the catalog: where the state is, and which are secrets.

mod location;
mod secrets;
mod settings;
mod spelling;

pub use location::Location;
pub use secrets::take_out_secrets;
pub use settings::Settings;
