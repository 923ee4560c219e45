//! The catalog's regions as one list, for `scaffold region list`.

use serde::Serialize;

use crate::catalog::{self, IBM_REGIONS, OVH, PRESETS, Region};
use crate::diagnostic::{Code, error};
use crate::model::Cloud;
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
}

pub fn list(filter: &Filter) -> Found<Vec<Listed>> {
    if let Some(code) = filter
        .subsidiary
        .filter(|code| OVH.endpoint_of(code).is_none())
    {
        let problem = error(
            Code::UnknownSubsidiary,
            format!("OVHcloud has no subsidiary `{code}`"),
        );
        return Err(problem.suggest("", OVH.subsidiaries()).into());
    }
    if let Some(name) = filter.preset.filter(|name| catalog::preset(name).is_none()) {
        let problem = error(Code::UnknownPreset, format!("there is no preset `{name}`"));
        return Err(problem
            .suggest(name, PRESETS.iter().map(|preset| preset.name.as_str()))
            .into());
    }
    let ovh = OVH
        .regions
        .iter()
        .map(|region| Listed::new(region, Cloud::Ovh, None));
    let presets = PRESETS.iter().flat_map(|preset| {
        preset
            .regions
            .iter()
            .map(|region| Listed::new(region, Cloud::Openstack, Some(&preset.name)))
    });
    let ibm = IBM_REGIONS
        .iter()
        .map(|region| Listed::new(region, Cloud::Ibm, None));
    let fits = |wanted: Option<&str>, names: &[&str]| {
        wanted.is_none_or(|wanted| names.iter().any(|name| name.eq_ignore_ascii_case(wanted)))
    };
    let is_wanted = |region: &Listed| {
        fits(filter.cloud, &[region.cloud])
            && fits(filter.subsidiary, &region.subsidiaries)
            && fits(filter.preset, region.preset.as_slice())
            && filter
                .country
                .is_none_or(|code| catalog::is_within(region.country, code))
            && (filter.with_legacy || !region.legacy)
    };
    Ok(ovh.chain(presets).chain(ibm).filter(is_wanted).collect())
}

/// One table for each set of regions that an account can have.
pub fn text(regions: &[Listed]) -> String {
    let mut headings: Vec<String> = Vec::new();
    for heading in regions.iter().map(Listed::heading) {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    let section = |heading: &String| {
        let rows: Vec<[String; 4]> = regions
            .iter()
            .filter(|region| region.heading() == *heading)
            .map(Listed::row)
            .collect();
        format!("{heading}\n{}", table::render("  ", &rows))
    };
    match headings.iter().map(section).collect::<Vec<_>>() {
        none if none.is_empty() => "The catalog has no such region.\n".to_owned(),
        sections => sections.join("\n"),
    }
}

impl Listed {
    fn new(region: &'static Region, cloud: Cloud, preset: Option<&'static str>) -> Self {
        let endpoints = OVH
            .endpoints
            .iter()
            .filter(|endpoint| endpoint.realm == region.realm);
        Self {
            name: &region.name,
            cloud: cloud.name(),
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
        }
    }

    fn heading(&self) -> String {
        match (self.preset, &self.subsidiaries[..]) {
            (Some(preset), _) => format!("cloud: {}, preset: {preset}", self.cloud),
            (_, []) => format!("cloud: {}", self.cloud),
            (_, [only]) => format!("cloud: {}, subsidiary: {only}", self.cloud),
            _ => format!("cloud: {}, any subsidiary but US", self.cloud),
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
