//! `needs`: how keys are found in other stacks, and the code that joins the two.

use crate::inventories::{HEAD, two_layers, with_stacks};
use crate::project::{Project, assert_has};

const APP_SITE: &str = "terraform/app/modules/eu_gra11/main.tf";
const NETWORK_ID: &str = "eu_gra11_network_lan_subnet_network_id";

const CLUSTER: &str = "cluster:
  kube_clusters:
    main: {}
apps:
  needs: cluster
  providers:
    helm:
      source: hashicorp/helm
      version: \"~> 3.0\"
      args:
        kubernetes:
          host: {ref: \"kube_clusters.main.kubeconfig_attributes[0].host\"}
  resources:
    ingress: {type: helm_release, args: {name: ingress, chart: ingress-nginx}}";

pub fn cluster_and_apps() -> Project {
    Project::new(&with_stacks(CLUSTER))
}

#[test]
fn a_key_is_found_in_a_needed_stack_and_read_from_its_state() {
    let project = Project::new(&two_layers());
    project
        .run("generate")
        .ok()
        .says("Apply in this order: net, app.")
        .never_says("warning");
    assert_has(
        &project.read("terraform/net/outputs.tf"),
        &format!("output \"{NETWORK_ID}\""),
    );
    assert_has(
        &project.read("terraform/app/needs.tf"),
        r#"data "terraform_remote_state" "net" { backend = "local" config = { path = "../net/terraform.tfstate" }"#,
    );
    assert_has(
        &project.read("terraform/app/main.tf"),
        &format!("net_{NETWORK_ID} = data.terraform_remote_state.net.outputs.{NETWORK_ID}"),
    );
    assert_has(
        &project.read(APP_SITE),
        &format!("uuid = var.net_{NETWORK_ID}"),
    );
    assert!(!project.read("terraform/net/outputs.tf").contains("spare"));
    assert_has(
        &project.read("terraform/app/README.md"),
        "needed_1[\"net\"] --> this",
    );
    assert_has(
        &project.read("terraform/net/README.md"),
        "this --> needing_1[\"app\"]",
    );
    project.run("generate --check").ok();
}

#[test]
fn one_blueprint_serves_each_application_over_its_own_network() {
    let project = Project::example("layered");
    project.run("generate").ok();
    for (own, other) in [("test", "live"), ("live", "test")] {
        let code = project.read(&format!("terraform/{own}-app/needs.tf"));
        assert!(
            code.contains(&format!("../{own}-net/")) && !code.contains(&format!("../{other}-"))
        );
    }
}

#[test]
fn the_data_source_has_the_backend_of_the_needed_stack() {
    for (backend, expected) in [
        (
            "{ovh_s3: {bucket: acme-state, region: GRA}}",
            "key = \"acme/net/terraform.tfstate\"",
        ),
        (
            "{local: {path: ../states/net.tfstate}}",
            "path = \"../net/../states/net.tfstate\"",
        ),
        (
            "{local: {path: /srv/net.tfstate}}",
            "path = \"/srv/net.tfstate\"",
        ),
        (
            "{remote: {organization: acme, workspaces: {name: net}}}",
            "workspaces = { name = \"net\" }",
        ),
    ] {
        let inventory =
            two_layers().replace("  net:\n", &format!("  net:\n    backend: {backend}\n"));
        assert_has(
            &Project::generated(&inventory).read("terraform/app/needs.tf"),
            expected,
        );
    }
}

#[test]
fn a_backend_that_only_init_completes_cannot_be_read() {
    let project = Project::new(&two_layers());
    project
        .edit(
            "  net:\n",
            "  net:\n    backend: {s3: {region: eu-west-3}}\n",
        )
        .refuses("generate", "unreadable-state")
        .says("its backend lacks `bucket`\n");
    project
        .edit("{region:", "{bucket: states, region:")
        .run("generate")
        .ok();
}

#[test]
fn a_key_of_a_stack_that_is_not_needed_names_that_stack() {
    let project = Project::new(&two_layers());
    project
        .edit("    needs: [net]\n", "")
        .refuses("generate", "unknown-reference")
        .says("it is in stack `net`")
        .says("give stack `app` `needs: [net]`");
    project
        .edit("[lan]", "[\"net:lan\"]")
        .refuses("generate", "unknown-reference")
        .says("stack `app` does not need `net`");
    project
        .edit("  app:\n", "  app:\n    needs: [net]\n")
        .run("generate")
        .ok();
}

#[test]
fn a_misspelt_key_or_stack_gets_one_error() {
    for (from, to, help) in [
        ("[lan]", "[lann]", "did you mean `lan`?"),
        ("[lan]", "[net:lann]", "did you mean `lan`?"),
        ("[lan]", "[nett:lan]", "did you mean `net`?"),
        ("needs: [net]", "needs: [nett]", "did you mean `net`?"),
    ] {
        let project = Project::new(&two_layers().replace(from, to));
        let run = project.refuses("check", "unknown-reference").says(help);
        assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn a_circle_is_refused_once() {
    let project = Project::new(&two_layers());
    let run = project
        .edit("  net:\n", "  net:\n    needs: [app]\n")
        .refuses("generate", "reference-cycle")
        .says("`net` needs `app`");
    assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
    project
        .edit("needs: [app]", "needs: [net]")
        .refuses("generate", "reference-cycle")
        .says("stack `net` needs itself");
}

#[test]
fn a_chain_of_stacks_has_a_limit() {
    let chain = |length: usize| {
        let links = (1..length).map(|n| format!("s{n}: {{needs: s{}}}\n", n - 1));
        Project::new(&with_stacks(&format!(
            "s0: {{}}\n{}",
            links.collect::<String>()
        )))
    };
    chain(100).run("check").ok();
    chain(101).refuses("check", "over-limit");
}

#[test]
fn the_stack_in_front_settles_a_doubt_and_changes_no_address() {
    let inventory = two_layers().replace("networks: [lan]", "ports: true, networks: [lan]");
    let project = Project::generated(&inventory);
    project
        .edit("needs: [net]", "needs: [net, other]")
        .edit(
            "  net:\n",
            "  other:\n    networks:\n      lan: {name: other, cidr: 10.3.0.0/24}\n  net:\n",
        )
        .refuses("generate", "ambiguous-stack")
        .says("put `net:` or `other:` in front");
    let forecast = project.edit("[lan]", "[net:lan]").forecast("generate");
    assert!(
        forecast
            .iter()
            .all(|line| line.starts_with("create") && !line.contains("web"))
    );
    project
        .edit("[net:lan]", "[net:lan, other:lan]")
        .run("check")
        .ok();
}

#[test]
fn a_key_of_the_stack_itself_goes_first() {
    let own = "    needs: [net]\n    networks:\n      lan: {name: own, cidr: 10.3.0.0/24}\n";
    let project = Project::generated(&two_layers().replace("    needs: [net]\n", own));
    assert!(!project.read("terraform/app/needs.tf").contains("network"));
}

#[test]
fn the_place_tells_two_needed_stacks_apart() {
    let inventory = with_stacks(
        "north: {networks: {lan: {in: GRA11, cidr: 10.1.0.0/24}}}
east: {networks: {lan: {in: SBG5, cidr: 10.2.0.0/24}}}
app:
  needs: [north, east]
  instances: {web: {in: all, flavor: b3-8, image: Debian 12, networks: [lan]}}",
    );
    let project = Project::generated(&inventory.replace("[GRA11]", "[GRA11, SBG5]"));
    assert_has(&project.read(APP_SITE), "var.north_eu_gra11_");
    assert_has(
        &project.read("terraform/app/modules/eu_sbg5/main.tf"),
        "var.east_eu_sbg5_",
    );
}

#[test]
fn a_kind_checks_what_it_borrows() {
    let project = Project::new(&two_layers());
    project
        .edit("[lan]", "[{network: lan, ip: 10.9.0.5}]")
        .refuses("check", "invalid-address");
    project.edit("10.9.0.5", "10.1.0.5").run("check").ok();
    let rival = "  jobs:\n    needs: net\n    instances:\n      job: {flavor: b3-8, image: Debian 12, \
                 networks: [{network: lan, ip: 10.1.0.5}]}\n  net:\n";
    project
        .edit("  net:\n", rival)
        .refuses("check", "address-clash");
}

#[test]
fn a_volume_is_attached_once_among_all_stacks() {
    let user =
        "{needs: data, instances: {NAME: {flavor: b3-8, image: Debian 12, volumes: [disk]}}}";
    let stacks = format!(
        "data: {{volumes: {{disk: {{size: 10}}}}}}\na: {}\n",
        user.replace("NAME", "a")
    );
    Project::generated(&with_stacks(&stacks));
    Project::new(&with_stacks(&format!(
        "{stacks}b: {}",
        user.replace("NAME", "b")
    )))
    .refuses("check", "volume-shared")
    .says("to two instances");
}

#[test]
fn a_further_provider_is_configured_from_a_needed_stack() {
    let project = cluster_and_apps();
    project.run("generate").ok().never_says("secrets-exposed");
    assert_has(
        &project.read("terraform/apps/providers.tf"),
        "host = data.terraform_remote_state.cluster.outputs.",
    );
    assert_has(
        &project.read("terraform/cluster/outputs.tf"),
        "} sensitive = true",
    );
    project
        .edit("  apps:\n    needs: cluster\n", "")
        .refuses("check", "invalid-value")
        .says("a provider cannot refer to an entry of its own stack");
}

#[test]
fn a_secret_of_a_needed_stack_stays_marked() {
    let project = cluster_and_apps();
    let output = "    needs: cluster\n    outputs:\n      config: {value: {ref: kube_clusters.main.kubeconfig}}\n";
    project
        .edit("    needs: cluster\n", output)
        .run("generate")
        .ok();
    assert_has(
        &project.read("terraform/apps/outputs.tf"),
        "kubeconfig.value sensitive = true",
    );
    project
        .edit("config: {", "config: {sensitive: false, ")
        .refuses("check", "sensitive-output");
}

#[test]
fn reading_a_state_that_holds_secrets_is_warned_of() {
    let project = Project::new(&two_layers());
    project
        .edit("  net:\n", "  net:\n    kube_clusters:\n      main: {}\n")
        .run("generate")
        .ok()
        .says("warning[secrets-exposed]")
        .says("`kube_clusters.main`")
        .never_says("`keypairs.ops`");
}

#[test]
fn needs_with_nothing_read_only_orders() {
    let project = Project::generated(&with_stacks("b: {needs: a}\na: {}"));
    assert!(!project.has("terraform/b/needs.tf"));
    assert_eq!(
        project.run("stacks").ok().stdout,
        "terraform/a\nterraform/b\n"
    );
}

#[test]
fn an_account_takes_the_project_that_a_needed_stack_orders() {
    let project = Project::new(include_str!("../inventories/layers/ordered-project.yaml"));
    project.run("generate").ok();
    let read = "data.terraform_remote_state.projects.outputs.billing_resource_shop_project_id";
    assert_has(
        &project.read("terraform/shop/providers.tf"),
        &format!("tenant_id = {read}"),
    );
    assert_has(
        &project.read("terraform/shop/modules/shop_gra11/main.tf"),
        "service_name = var.projects_billing_resource_shop_project_id",
    );
    project
        .edit("    needs: [projects]\n", "")
        .refuses("check", "unknown-reference")
        .says("give stack `shop` `needs: [projects]`");
}

#[test]
fn defaults_of_a_blueprint_go_under_those_of_the_stack() {
    let project = Project::generated(&format!(
        "{HEAD}blueprints:
  disks:
    defaults:
      volumes: {{size: 10, description: shared}}
    volumes:
      inherited: {{}}
      stated: {{size: 20}}
stacks:
  a:
    use: disks
    volumes:
      own: {{}}
  b:
    use: disks
    defaults:
      volumes: {{name: \"b-{{region}}\", description: of b}}
    volumes:
      stated: null
"
    ));
    let code = project.read("terraform/a/modules/eu_gra11/main.tf");
    assert_has(
        &code,
        "name = \"inherited\" description = \"shared\" size = 10",
    );
    assert_has(
        &code,
        "name = \"stated\" description = \"shared\" size = 20",
    );
    assert_has(&code, "name = \"own\" description = \"shared\" size = 10");
    assert_has(
        &project.read("terraform/b/modules/eu_gra11/main.tf"),
        "description = \"of b\" size = 10",
    );
}

#[test]
fn a_key_that_two_stacks_in_reach_have_is_offered_once() {
    let project = Project::new(&with_stacks(
        "net:
  networks: {lan: {name: one, cidr: 10.1.0.0/24}}
app:
  needs: net
  networks: {lan: {name: two, cidr: 10.2.0.0/24}}
  instances: {web: {flavor: b3-8, image: Debian 12, networks: [elsewhere]}}",
    ));
    project
        .refuses("check", "unknown-reference")
        .says("choose from `lan`")
        .never_says("`lan`, `lan`");
}

#[test]
fn a_wrong_reference_that_many_providers_hold_is_shown_at_the_first() {
    let (head, eu) = HEAD.split_once("  eu:\n").unwrap();
    let args = "provider_args: {openstack: {cacert_file: {ref: security_groups.g.nope.id}}}";
    let accounts = ["a", "b", "c", "d", "e", "f"].map(|key| format!("  {key}:\n    {args}\n{eu}"));
    let stacks = "stacks:
  net: {accounts: [eu], security_groups: {g: {}}}
  app: {accounts: [a, b, c, d, e, f], needs: net}
";
    Project::new(&format!("{head}{}  eu:\n{eu}{stacks}", accounts.concat()))
        .refuses("check", "unknown-part")
        .says("inventory.yaml:5:");
}
