//! Whatever the blueprints, defaults and overrides, an edit changes nothing but what it names.

use fastrand::Rng;

use crate::project::Project;
use crate::region::{CANADA, two_regions};

/// Both accounts have GRA11, and each blueprint may serve stacks that have different accounts.
fn inventory(random: &mut Rng) -> String {
    let mut entries = |keys: &[&str], places: &[&str]| {
        let entry = |key: &&str| {
            let place = random.choice(places).unwrap();
            let regional = random
                .choice([
                    "",
                    "per_region: {GRA11: {size: 2}}, ",
                    "per_region: {eu/SBG5: {size: 3}}, ",
                ])
                .unwrap();
            let layouts = [
                format!("{{{place}{regional}size: 1}}"),
                format!("\n        {}{}size: 1", block(place), block(regional)),
            ];
            random
                .bool()
                .then(|| format!("      {key}: {}\n", layouts[random.usize(..2)]))
        };
        format!(
            "    volumes:\n{}",
            keys.iter().filter_map(entry).collect::<String>()
        )
    };
    let shared = entries(&["a", "b"], &["in: all, ", "in: GRA11, ", "in: [GRA11], "]);
    let wide = entries(
        &["a", "c", "d"],
        &[
            "in: [eu, ca], ",
            "in: [SBG5, ca/GRA11], ",
            "in: eu/GRA11, ",
            "in: ca, ",
        ],
    );
    let narrow = entries(&["b", "c"], &["", "in: ca, "]);
    let europe = entries(&["a", "d"], &["in: SBG5, ", "in: [GRA11, SBG5], "]);
    format!(
        "{}{}blueprints:\n  base:\n{shared}stacks:\n  wide:\n    use: base\n{wide}  narrow:\n    use: base\n    accounts: [ca]\n{narrow}  \
         europe:\n    use: base\n    accounts: [eu]\n{europe}",
        two_regions(),
        CANADA.replace("BHS5", "GRA11"),
    )
}

fn block(pair: &str) -> String {
    pair.strip_suffix(", ")
        .map_or(String::new(), |pair| format!("{pair}\n        "))
}

#[test]
fn an_edit_touches_only_its_own_site() {
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let project = Project::generated(&inventory(&mut random));
        let (removed, module) = random
            .choice([
                ("eu GRA11", "eu_gra11"),
                ("eu SBG5", "eu_sbg5"),
                ("ca GRA11", "ca_gra11"),
            ])
            .unwrap();
        let mut edits = [
            (
                "region add ca SBG5".to_owned(),
                "create module.ca_sbg5.".to_owned(),
            ),
            (
                format!("region remove {removed} --destroy all"),
                format!("destroy module.{module}."),
            ),
        ];
        random.shuffle(&mut edits);
        for (command, allowed) in edits.into_iter().chain([(
            "rename eu europa".to_owned(),
            "move module.europa_".to_owned(),
        )]) {
            let before = project.read("inventory.yaml");
            let run = project.run(&format!("{command} --format json"));
            assert_eq!(
                run.code, 0,
                "seed {seed}: {command}\n{before}\n{}{}",
                run.stdout, run.stderr
            );
            for change in run.json()["forecast"].as_array().unwrap() {
                let change = format!(
                    "{} {}",
                    change["action"].as_str().unwrap(),
                    change["address"].as_str().unwrap()
                );
                assert!(
                    change.starts_with(&allowed),
                    "seed {seed}: {command}: {change}\n{before}"
                );
            }
        }
    }
}
