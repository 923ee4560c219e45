//! Reads the YAML data that is compiled into the program.

use serde::de::DeserializeOwned;

pub fn embedded<T: DeserializeOwned>(yaml: &str) -> T {
    let mut data: serde_yaml::Value = serde_yaml::from_str(yaml).expect("embedded data is YAML");
    data.apply_merge().expect("`<<` merges maps");
    serde_yaml::from_value(data).expect("embedded data fits its type")
}
