//! The provider schemas at `$SCAFFOLD_PROVIDER_SCHEMAS`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Map, Value};
use tempfile::NamedTempFile;

use super::process::setting;

/// Each file's name and content. The IBM schema gains the data sources that it lacks.
static FILES: LazyLock<Vec<(String, Value)>> = LazyLock::new(|| {
    let folder = setting("SCAFFOLD_PROVIDER_SCHEMAS");
    let entries = fs::read_dir(&folder)
        .unwrap_or_else(|cause| panic!("{folder}: {cause}; see docs/testing.md"));
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let read = |name: String| {
        let mut file: Value =
            serde_json::from_slice(&fs::read(Path::new(&folder).join(&name)).unwrap()).unwrap();
        if name.starts_with("ibm-") {
            let lookups: Map<_, _> =
                serde_json::from_str(include_str!("../../stand-in/ibm-lookups.json")).unwrap();
            let provider = file["provider_schemas"]
                .as_object_mut()
                .unwrap()
                .values_mut()
                .next()
                .unwrap();
            for (name, schema) in lookups {
                provider["data_source_schemas"]
                    .as_object_mut()
                    .unwrap()
                    .entry(name)
                    .or_insert(schema);
            }
        }
        (name, file)
    };
    names
        .filter(|name| name.ends_with(".json"))
        .map(read)
        .collect()
});

/// The schema of the provider with this name.
pub fn of(provider: &str) -> &'static Value {
    let found = FILES
        .iter()
        .find(|(name, _)| name.starts_with(&format!("{provider}-")));
    let (_, file) = found.unwrap_or_else(|| panic!("no schema of {provider}; see docs/testing.md"));
    file["provider_schemas"]
        .as_object()
        .unwrap()
        .values()
        .next()
        .unwrap()
}

/// Where the stand-in reads them.
pub(super) fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("provider-schemas");
        fs::create_dir_all(&folder).unwrap();
        for (name, file) in FILES.iter() {
            // Another run may be reading it.
            let whole = NamedTempFile::new_in(&folder).unwrap();
            fs::write(&whole, file.to_string()).unwrap();
            whole.persist(folder.join(name)).unwrap();
        }
        folder
    });
    &FOLDER
}
