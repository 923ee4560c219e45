//! The catalog's regions as one list, for `scaffold region list`.

use serde::Serialize;

use crate::catalog::{self, CLOUDS, Cloud, Region};
use crate::diagnostic::{Code, error};

use crate::select::Found;
use crate::table;

#[derive(Default)]
pub struct Filter<'a> {
    pub cloud: Option<&'a str>,
    pub subsidiary: Option<&'a str>,
    pub preset: Option<&'a str>,
    /// A country's code, or `EU`.
    pub country: Option<&'a str>,
    pub with_legacy: bool,
}

#[derive(Serialize)]
pub struct Listed {
    name: &'static str,
    cloud: &'static str,
    preset: Option<&'static str>,
    /// The OVHcloud subsidiaries that reach it.
    subsidiaries: Vec<&'static str>,
    city: Option<&'static str>,
    country: &'static str,
    storage: Option<&'static str>,
    zones: &'static [String],
    local_zone: bool,
    legacy: bool,
    unconfirmed: bool,
    /// What an account needs to reach it.
    #[serde(skip)]
    heading: String,
}

pub fn list(filter: &Filter) -> Found<Vec<Listed>> {
    filter.check()?;
    let mut regions = Vec::new();
    for &cloud in CLOUDS.iter() {
        regions.extend(
            cloud
                .regions
                .iter()
                .map(|region| Listed::new(region, cloud, None)),
        );
        for preset in &cloud.presets {
            let name = Some(preset.name.as_str());
            regions.extend(
                preset
                    .regions
                    .iter()
                    .map(|region| Listed::new(region, cloud, name)),
            );
        }
    }
    regions.retain(|region| filter.lets_through(region));
    Ok(regions)
}

impl Filter<'_> {
    fn check(&self) -> Found<()> {
        if let Some(code) = self.subsidiary
            && catalog::endpoint_of(code).is_none()
        {
            let message = format!("OVHcloud has no subsidiary `{code}`");
            let problem = error(Code::UnknownSubsidiary, message);
            return Err(problem.suggest("", catalog::subsidiaries()).into());
        }
        if let Some(name) = self.preset
            && catalog::preset(name).is_none()
        {
            let known = catalog::presets().map(|preset| preset.name.as_str());
            let problem = error(Code::UnknownPreset, format!("there is no preset `{name}`"));
            return Err(problem.suggest(name, known).into());
        }
        Ok(())
    }

    fn lets_through(&self, region: &Listed) -> bool {
        is_among(self.cloud, &[region.cloud])
            && is_among(self.subsidiary, &region.subsidiaries)
            && is_among(self.preset, region.preset.as_slice())
            && self
                .country
                .is_none_or(|code| catalog::is_within(region.country, code))
            && (self.with_legacy || !region.legacy)
    }
}

/// Also true when nothing is wanted.
fn is_among(wanted: Option<&str>, names: &[&str]) -> bool {
    wanted.is_none_or(|wanted| names.iter().any(|name| name.eq_ignore_ascii_case(wanted)))
}

/// One table for each set of regions that an account can have.
pub fn text(regions: &[Listed]) -> String {
    if regions.is_empty() {
        return "The catalog has no such region.\n".to_owned();
    }
    let mut headings: Vec<&str> = Vec::new();
    for region in regions {
        if !headings.contains(&region.heading.as_str()) {
            headings.push(&region.heading);
        }
    }
    let sections = headings.iter().map(|heading| section(heading, regions));
    sections.collect::<Vec<_>>().join("\n")
}

fn section(heading: &str, regions: &[Listed]) -> String {
    let own = regions.iter().filter(|region| region.heading == heading);
    let rows: Vec<[String; 4]> = own.map(Listed::row).collect();
    format!("{heading}\n{}", table::render("  ", &rows))
}

fn heading(region: &Region, cloud: &Cloud, preset: Option<&str>) -> String {
    match (preset, cloud.realms.get(&region.realm)) {
        (Some(preset), _) => format!("cloud: {}, preset: {preset}", cloud.name),
        (None, Some(realm)) => format!("cloud: {}, {}", cloud.name, realm.heading),
        (None, None) => format!("cloud: {}", cloud.name),
    }
}

impl Listed {
    fn new(region: &'static Region, cloud: &'static Cloud, preset: Option<&'static str>) -> Self {
        let endpoints = cloud.endpoints_in(&region.realm);
        Self {
            name: &region.name,
            cloud: &cloud.name,
            preset,
            subsidiaries: endpoints
                .flat_map(|endpoint| &endpoint.subsidiaries)
                .map(String::as_str)
                .collect(),
            city: Some(region.city.as_str()).filter(|city| !city.is_empty()),
            country: &region.country,
            storage: region.storage.as_deref(),
            zones: &region.zones,
            local_zone: region.local_zone,
            legacy: region.legacy,
            unconfirmed: region.unconfirmed,
            heading: heading(region, cloud, preset),
        }
    }

    fn row(&self) -> [String; 4] {
        let notes = [
            self.storage
                .filter(|storage| *storage != self.name)
                .map(|storage| format!("storage {storage}")),
            (!self.zones.is_empty()).then(|| format!("{} zones", self.zones.len())),
            self.local_zone.then(|| "local zone".to_owned()),
            self.unconfirmed.then(|| "name unconfirmed".to_owned()),
            self.legacy.then(|| "old".to_owned()),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        [
            self.name,
            self.city.unwrap_or_default(),
            self.country,
            &notes,
        ]
        .map(str::to_owned)
    }
}
