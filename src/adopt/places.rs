//! Each object's account and region.
//!
//! One provider configuration is one account, so its objects are placed together: by their
//! projects, then their regions, then the alias.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use heck::ToSnakeCase;

use super::Fallible;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, WayOut, error, list};
use crate::estate::Object;
use crate::model::{Account, Cloud, Place, Stack};
use crate::names::{PlaceId, ProviderAddress};
use crate::providers;

/// `PROVIDER[.ALIAS]=ACCOUNT[/REGION]`. The region is for objects that do not say theirs.
#[derive(Clone)]
pub struct Assignment {
    pub provider: ProviderAddress,
    pub place: PlaceId,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (provider, place) = text
            .split_once('=')
            .ok_or("write it as in `openstack.paris=eu`")?;
        Ok(Self {
            provider: provider.into(),
            place: place.into(),
        })
    }
}

pub(super) fn assign(
    objects: &mut [Object],
    stack: &Stack,
    said: &[Assignment],
    diagnostics: &mut Diagnostics,
) {
    let known: BTreeSet<&str> = objects.iter().map(|object| &*object.provider).collect();
    for Assignment { provider, place } in said {
        if !known.contains(&**provider) {
            let problem = error(
                Code::UnknownReference,
                format!("the state has no provider `{provider}`"),
            );
            diagnostics.push(problem.suggest(provider, known.iter().copied()));
        } else if stack
            .places
            .iter()
            .all(|other| !other.id.eq_ignore_ascii_case(place))
        {
            let problem = error(
                Code::UnknownPlace,
                format!("stack `{}` has no `{place}`", stack.key),
            );
            diagnostics.push(problem.suggest(place, stack.places.iter().map(|place| &*place.id)));
        }
    }
    let mut groups: BTreeMap<String, Vec<&mut Object>> = BTreeMap::new();
    for object in objects.iter_mut().filter(|object| object.is_managed) {
        if Cloud::has_provider(object.provider.provider()) {
            groups
                .entry(object.configuration.clone())
                .or_default()
                .push(object);
        }
    }
    for mut group in groups.into_values() {
        let said = said.iter().rfind(|said| said.provider == group[0].provider);
        let said = said.and_then(|said| {
            stack
                .places
                .iter()
                .find(|place| place.id.eq_ignore_ascii_case(&said.place))
        });
        let placed = place_together(&mut group, stack, said);
        placed.unwrap_or_else(|problem| diagnostics.push(*problem));
    }
}

fn place_together(group: &mut [&mut Object], stack: &Stack, said: Option<&Place>) -> Fallible<()> {
    let provider = group[0].provider.clone();
    let regions: BTreeSet<String> = group
        .iter()
        .filter_map(|object| region(object))
        .map(str::to_owned)
        .collect();
    let projects: BTreeSet<String> = group
        .iter()
        .filter_map(|object| project(object))
        .map(str::to_owned)
        .collect();
    let whole = said.map_or_else(
        || account(&provider, &projects, &regions, stack),
        |place| Ok(&*place.account),
    )?;
    let places = || {
        (0..)
            .zip(&stack.places)
            .filter(|(_, place)| place.account.key == whole.key)
    };
    let sites: Vec<(usize, &Place)> = places()
        .filter(|(_, place)| place.region.is_some())
        .collect();
    let only_region = regions
        .first()
        .filter(|_| regions.len() == 1)
        .map(String::as_str);
    let only_site = sites
        .first()
        .filter(|_| sites.len() == 1)
        .and_then(|(_, site)| site.region_name());
    let usual = said
        .and_then(Place::region_name)
        .or(only_region)
        .or(only_site);
    for object in group {
        let wanted = match region(object).or(usual) {
            // An OVH resource's region is one of its arguments, and its kind looks the site up.
            _ if provider.provider() == "ovh" => None,
            Some(name) => Some(name),
            None => {
                let what = format!(
                    "the state does not say which region {} is in",
                    object.address
                );
                return Err(ambiguous(
                    what,
                    &provider,
                    sites.iter().map(|(_, site)| &*site.id),
                ));
            }
        };
        let found = places()
            .find(|(_, place)| place.region_name() == wanted)
            .map(|(index, _)| index);
        object.place = Some(found.ok_or_else(|| {
            let (region, key) = (wanted.unwrap_or_default(), &whole.key);
            let problem = error(
                Code::AdoptUnplaced,
                format!("account `{key}` has no region {region}"),
            );
            let problem = problem
                .at(whole.span)
                .note(format!("{} is there", object.address));
            problem.help(format!("add it: `scaffold region add {key} {region}`"))
        })?);
    }
    Ok(())
}

fn account<'a>(
    provider: &str,
    projects: &BTreeSet<String>,
    regions: &BTreeSet<String>,
    stack: &'a Stack,
) -> Fallible<&'a Account> {
    let (name, alias) = provider.split_once('.').unwrap_or((provider, ""));
    let offered = stack
        .accounts()
        .map(|account| &**account)
        .filter(|account| account.cloud.providers().contains(&name));
    let offered: Vec<&Account> = offered.collect();
    let mut fitting = offered.clone();
    fitting.retain(|account| {
        account
            .project()
            .is_none_or(|own| projects.is_empty() || projects.contains(own))
    });
    if fitting.is_empty() {
        let problem = error(
            Code::AdoptUnplaced,
            format!(
                "stack `{}` has no account for provider `{provider}`",
                stack.key
            ),
        );
        let problem = match projects.is_empty() {
            true => problem,
            false => problem.note(format!("its resources are in project {}", list(projects))),
        };
        let problem = problem
            .at(stack.span)
            .help("declare the account: `scaffold account add`");
        return Err(offered
            .iter()
            .map(|account| &*account.key)
            .fold(problem, way_out(provider))
            .into());
    }
    let has_region =
        |account: &Account, name: &str| account.regions.iter().any(|region| region.name == name);
    let tests: [&dyn Fn(&Account) -> bool; 3] = [
        &|account| account.project().is_some_and(|own| projects.contains(own)),
        &|account| regions.iter().all(|name| has_region(account, name)),
        &|account| {
            format!("_{}_", alias.to_snake_case()).contains(&format!("_{}_", account.prefix()))
        },
    ];
    for test in tests {
        if fitting.iter().any(|account| test(account)) {
            fitting.retain(|account| test(account));
        }
    }
    match fitting[..] {
        [only] => Ok(only),
        _ => {
            let what = format!(
                "the resources of provider `{provider}` fit {} accounts",
                fitting.len()
            );
            Err(ambiguous(
                what,
                provider,
                fitting.iter().map(|account| &*account.key),
            ))
        }
    }
}

fn ambiguous<'a>(
    what: String,
    provider: &str,
    places: impl Iterator<Item = &'a str>,
) -> Box<Diagnostic> {
    places
        .fold(error(Code::AdoptAmbiguous, what), way_out(provider))
        .into()
}

fn way_out(provider: &str) -> impl Fn(Diagnostic, &str) -> Diagnostic {
    move |problem, place| {
        problem.way_out(WayOut::AdoptAt {
            provider: provider.into(),
            place: place.into(),
        })
    }
}

fn project(object: &Object) -> Option<&str> {
    // The project that is itself the object may well be another than the account's.
    let names = ["tenant_id", "service_name", "project_id"].map(|name| object.text(name));
    names
        .into_iter()
        .find(|id| providers::is_project_id(id) && *id != object.id())
}

fn region(object: &Object) -> Option<&str> {
    let name = match object.provider.provider() {
        "openstack" => object.text("region"),
        // `crn:v1:CLOUD:TYPE:SERVICE:LOCATION:`, where the location may be a zone of the region.
        "ibm" => {
            let location = object
                .text("crn")
                .split(':')
                .nth(5)
                .unwrap_or(object.text("zone"));
            location
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .trim_end_matches('-')
        }
        _ => "",
    };
    Some(name).filter(|name| !name.is_empty() && *name != "global")
}
