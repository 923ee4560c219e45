//! Each object's account and region.
//!
//! One provider configuration is one account, so its objects are placed together: by their
//! projects, then their regions, then the alias.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use super::choices::ProviderPlace;
use crate::catalog;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, WayOut, error, list};
use crate::estate::Object;
use crate::model::{Account, Place, Stack};
use crate::names::{PlaceId, ProviderAddress};
use crate::providers::{self, RegionSource};

/// Gives a `place` to each managed object of a provider that the stack has.
pub(super) fn assign(
    objects: &mut [Object],
    stack: &Stack,
    assignments: &[ProviderPlace],
    diagnostics: &mut Diagnostics,
) {
    for assignment in assignments {
        diagnostics.extend(check_assignment(assignment, objects, stack));
    }
    let mut by_configuration: BTreeMap<_, Vec<&mut Object>> = BTreeMap::new();
    for object in objects {
        if object.is_managed && catalog::is_cloud_provider(object.provider().provider()) {
            let configuration = object.configuration.clone();
            let group = by_configuration.entry(configuration).or_default();
            group.push(object);
        } else if object.is_managed && is_further(object.provider(), stack) {
            // Such a provider belongs to no account, so any will do.
            object.place = stack.places.iter().position(|place| place.region.is_none());
        }
    }
    for mut group in by_configuration.into_values() {
        let clues = Clues::of(&group);
        let assignment = assignments.iter().rfind(|it| it.provider == clues.provider);
        let assigned = assignment.and_then(|assignment| find_place(&assignment.place, stack));
        if let Err(problem) = place_together(&mut group, &clues, assigned, stack) {
            diagnostics.push(*problem);
        }
    }
}

/// Whether it is one of the stack's `providers`, which have no aliases.
fn is_further(provider: &ProviderAddress, stack: &Stack) -> bool {
    stack
        .providers
        .iter()
        .any(|pair| *pair.key == *provider.as_str())
}

fn check_assignment(
    ProviderPlace { provider, place }: &ProviderPlace,
    objects: &[Object],
    stack: &Stack,
) -> Option<Diagnostic> {
    let known: BTreeSet<&str> = objects.iter().map(|it| it.provider().as_str()).collect();
    if !known.contains(provider.as_str()) {
        let message = format!("the state has no provider `{provider}`");
        Some(error(Code::UnknownReference, message).suggest(provider.as_str(), known))
    } else if find_place(place, stack).is_none() {
        let message = format!("stack `{}` has no `{place}`", stack.key);
        let known = stack.places.iter().map(|place| place.id.as_str());
        Some(error(Code::UnknownPlace, message).suggest(place.as_str(), known))
    } else {
        None
    }
}

fn find_place<'a>(id: &PlaceId, stack: &'a Stack) -> Option<&'a Place> {
    let mut places = stack.places.iter();
    places.find(|place| place.id.as_str().eq_ignore_ascii_case(id.as_str()))
}

/// What the objects of one provider configuration say of where they are.
struct Clues {
    provider: ProviderAddress,
    projects: BTreeSet<String>,
    regions: BTreeSet<String>,
}

impl Clues {
    fn of(group: &[&mut Object]) -> Self {
        let mut clues = Self {
            provider: group[0].provider().clone(),
            projects: BTreeSet::new(),
            regions: BTreeSet::new(),
        };
        for object in group {
            clues.projects.extend(project(object).map(str::to_owned));
            clues.regions.extend(region(object).map(str::to_owned));
        }
        clues
    }

    fn rule_out(&self, account: &Account) -> bool {
        account.project().is_some() && !self.projects.is_empty() && !self.name_project(account)
    }

    fn name_project(&self, account: &Account) -> bool {
        let project = account.project();
        project.is_some_and(|project| self.projects.contains(project))
    }

    fn fit_regions(&self, account: &Account) -> bool {
        let mut names = self.regions.iter();
        names.all(|name| account.regions.iter().any(|region| region.name == *name))
    }

    fn name_in_alias(&self, account: &Account) -> bool {
        let alias = self.provider.alias().unwrap_or_default().to_snake_case();
        format!("_{alias}_").contains(&format!("_{}_", account.prefix()))
    }
}

fn place_together(
    group: &mut [&mut Object],
    clues: &Clues,
    assigned: Option<&Place>,
    stack: &Stack,
) -> Result<(), Box<Diagnostic>> {
    let account = match assigned {
        Some(place) => &*place.account,
        None => find_account(clues, stack)?,
    };
    let mut sites: Vec<&Place> = stack.places.iter().collect();
    sites.retain(|place| place.account.key == account.key && place.region.is_some());
    let usual_region = assigned
        .and_then(Place::region_name)
        .or(only(clues.regions.iter().map(String::as_str)))
        .or(only(sites.iter().filter_map(|site| site.region_name())));
    let conventions = providers::conventions(clues.provider.provider());
    for object in group {
        let region = match region(object).or(usual_region) {
            // The region is an argument like any other, and the object's kind looks the site up.
            _ if conventions.region == RegionSource::Account => None,
            Some(region) => Some(region),
            None => return Err(unknown_region(object, &sites).into()),
        };
        object.place = Some(place_index(object, account, region, stack)?);
    }
    Ok(())
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next();
    first.filter(|_| items.next().is_none())
}

fn unknown_region(object: &Object, sites: &[&Place]) -> Diagnostic {
    let address = &object.address;
    let message = format!("the state does not say which region {address} is in");
    let places = sites.iter().map(|site| site.id.clone());
    offer(
        error(Code::AdoptAmbiguous, message),
        object.provider(),
        places,
    )
}

fn place_index(
    object: &Object,
    account: &Account,
    region: Option<&str>,
    stack: &Stack,
) -> Result<usize, Box<Diagnostic>> {
    for (index, place) in stack.places.iter().enumerate() {
        if place.account.key == account.key && place.region_name() == region {
            return Ok(index);
        }
    }
    let (key, region) = (&account.key, region.unwrap_or_default());
    let message = format!("account `{key}` has no region {region}");
    let problem = error(Code::AdoptUnplaced, message)
        .at(account.span)
        .note(format!("{} is there", object.address))
        .help(format!("add it: `scaffold region add {key} {region}`"));
    Err(problem.into())
}

fn find_account<'a>(clues: &Clues, stack: &'a Stack) -> Result<&'a Account, Box<Diagnostic>> {
    let provider = &clues.provider;
    let mut of_cloud: Vec<&Account> = stack.accounts().map(|account| &**account).collect();
    of_cloud.retain(|account| account.cloud.has_provider(provider.provider()));
    let mut fitting = of_cloud.clone();
    fitting.retain(|account| !clues.rule_out(account));
    // From the strongest clue to the weakest. One that fits no account is passed over.
    for fits in [
        Clues::name_project,
        Clues::fit_regions,
        Clues::name_in_alias,
    ] {
        if fitting.iter().any(|account| fits(clues, account)) {
            fitting.retain(|account| fits(clues, account));
        }
    }
    let (problem, offered) = match fitting[..] {
        [account] => return Ok(account),
        [] => (no_account(clues, stack), of_cloud),
        _ => {
            let count = fitting.len();
            let message = format!("the resources of provider `{provider}` fit {count} accounts");
            (error(Code::AdoptAmbiguous, message), fitting)
        }
    };
    let places = offered.iter().map(|account| PlaceId::from(&*account.key));
    Err(offer(problem, provider, places).into())
}

fn no_account(clues: &Clues, stack: &Stack) -> Diagnostic {
    let (key, provider) = (&stack.key, &clues.provider);
    let message = format!("stack `{key}` has no account for provider `{provider}`");
    let problem = error(Code::AdoptUnplaced, message)
        .at(stack.span)
        .help("declare the account: `scaffold account add`");
    if clues.projects.is_empty() {
        return problem;
    }
    let projects = list(&clues.projects);
    problem.note(format!("its resources are in project {projects}"))
}

/// Adds a way out for each place that the provider's objects could be assigned to.
fn offer(
    mut problem: Diagnostic,
    provider: &ProviderAddress,
    places: impl Iterator<Item = PlaceId>,
) -> Diagnostic {
    for place in places {
        let provider = provider.clone();
        problem = problem.way_out(WayOut::AdoptAt { provider, place });
    }
    problem
}

fn project(object: &Object) -> Option<&str> {
    let conventions = providers::conventions(object.provider().provider());
    let mut ids = conventions
        .project_attributes
        .iter()
        .map(|it| object.text(it));
    // The project that is itself the object may well be another than the account's.
    ids.find(|id| providers::is_project_id(id) && *id != object.id())
}

fn region(object: &Object) -> Option<&str> {
    let name = match providers::conventions(object.provider().provider()).region {
        RegionSource::Account => "",
        RegionSource::Argument => object.text("region"),
        RegionSource::Crn => region_in_crn(object),
    };
    (!["", "global"].contains(&name)).then_some(name)
}

/// In `crn:v1:CLOUD:TYPE:SERVICE:LOCATION:`, the location may be a zone, such as `eu-de-1`.
fn region_in_crn(object: &Object) -> &str {
    let location = object.text("crn").split(':').nth(5);
    location
        .unwrap_or(object.text("zone"))
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .trim_end_matches('-')
}
