//! `scaffold account add`.

use crate::project::{Project, assert_has};
use crate::region::HEAD;

const US: &str = "--cloud ovh --subsidiary US --project 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b";

fn project() -> Project {
    Project::generated(&format!(
        "{HEAD}
stacks:
  prod:
    keypairs:
      ops: {{in: all, public_key: {{file: keys/ops.pub}}}}
    vracks:
      core: {{import: pn-000001}}
    volumes:
      data: {{size: 1}}
"
    ))
}

#[test]
fn adds_an_account_and_clones_only_what_is_everywhere() {
    let project = project();
    let forecast = project.forecast(&format!("account add us {US} --region us-east-va-1"));
    assert_eq!(
        forecast,
        ["create module.us_us_east_va_1.openstack_compute_keypair_v2.ops"]
    );
    for piece in [
        "# ours us: cloud: ovh subsidiary: US",
        "regions: [US-EAST-VA-1]",
        "{in: eu, import",
        "{in: GRA11, size",
    ] {
        assert_has(&project.read("inventory.yaml"), piece);
    }
}

#[test]
fn takes_an_account_from_a_file() {
    let project = project();
    project.write("openrc.sh", include_str!("../credentials/ovh-us-openrc.sh"));
    project.run("account add --from openrc.sh").ok();
    assert_has(
        &project.read("terraform/prod/providers.tf"),
        "https://auth.cloud.ovh.us/v3",
    );
}

#[test]
fn wrong_or_missing_answers_change_nothing() {
    let project = project();
    project.refuses(
        &format!("account add us {US} --region GRA11"),
        "region-wrong-subsidiary",
    );
    project.refuses(
        &format!("account add eu {US} --region US-EAST-VA-1"),
        "wrong-answer",
    );
    project
        .run("account add us --cloud ovh")
        .exits(2)
        .says("--subsidiary")
        .says("--project")
        .says("--region");
}
