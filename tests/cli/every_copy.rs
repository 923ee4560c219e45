//! `*` in a `{ref}`, which gives a list with every copy.

use serde_json::{Value, json};

use crate::inventories::{OTHER_UUID, SITE, UUID, with_stack, with_stacks};
use crate::layer_guards::in_state;
use crate::mistakes::{refused, refused_beside_valid};
use crate::project::{Project, assert_has};

const OUTPUTS: &str = "terraform/prod/outputs.tf";
const NODES: &str = "instances:
  node: {in: all, copies: [b, a], flavor: b3-8, image: Debian 12, volumes: {disk: {size: 1}}}";
const ADDRESSES: &str = "{ref: instances.node.*.access_ip_v4}";
const LISTED: &str = "[ openstack_compute_instance_v2.node_b.access_ip_v4, \
                      openstack_compute_instance_v2.node_a.access_ip_v4, ]";

/// The nodes, and then these lines.
fn with_nodes(lines: &str) -> String {
    with_stack(&format!("{NODES}\n{lines}"))
}

fn with_instance(fields: &str) -> String {
    with_nodes(&format!(
        "  web: {{in: all, flavor: b3-8, image: Debian 12, {fields}}}"
    ))
}

fn with_output(value: &str) -> String {
    with_nodes(&format!("outputs:\n  it: {{value: {value}}}"))
}

fn in_two_regions(inventory: &str) -> String {
    inventory.replace("[GRA11]", "[GRA11, SBG5]")
}

/// Whatever the line breaks and the last comma.
#[track_caller]
fn assert_lists(code: &str, piece: &str) {
    let bare = |text: &str| {
        text.split_whitespace()
            .collect::<String>()
            .replace(",]", "]")
    };
    assert!(
        bare(code).contains(&bare(piece)),
        "no `{piece}` in:\n{code}"
    );
}

#[test]
fn it_lists_the_copies_in_their_order_wherever_a_list_fits() {
    for (fields, expected) in [
        ("tags: ?", "tags = ?"),
        ("args: {tags: ?}", "tags = ?"),
        ("user_data: {json: {all: ?}}", "jsonencode({ all = ? })"),
        (
            "user_data: {format: 'A={a}', with: {a: {json: ?}}}",
            "\"A=${jsonencode(?)}\"",
        ),
    ] {
        let project = Project::generated(&with_instance(&fields.replace('?', ADDRESSES)));
        assert_lists(&project.read(SITE), &expected.replace('?', LISTED));
    }
}

#[test]
fn among_the_items_of_a_list_it_adds_one_for_each_copy() {
    let project = Project::generated(&with_instance(
        "tags: [first, {ref: instances.node.*.disk.name}, last],
             user_data: {json: [[{ref: instances.node.*.id}]]},
             args: {depends_on: [{ref: instances.node.*}, {ref: instances.node.*.disk_attachment}]}",
    ));
    for expected in [
        r#"tags = ["first", openstack_blockstorage_volume_v3.node_b_disk.name,
                   openstack_blockstorage_volume_v3.node_a_disk.name, "last"]"#,
        "jsonencode([[openstack_compute_instance_v2.node_b.id, openstack_compute_instance_v2.node_a.id]])",
        "depends_on = [openstack_compute_instance_v2.node_b, openstack_compute_instance_v2.node_a,
         openstack_compute_volume_attach_v2.node_b_disk_attachment, openstack_compute_volume_attach_v2.node_a_disk_attachment]",
    ] {
        assert_lists(&project.read(SITE), expected);
    }
}

#[test]
fn no_copies_give_a_list_of_one_and_zero_an_empty_list() {
    let project = Project::generated(&with_output(ADDRESSES).replace("copies: [b, a], ", ""));
    assert_has(
        &project.read(OUTPUTS),
        "value = [module.eu_gra11.instance_node_access_ip_v4]",
    );
    let project = Project::generated(&with_output(ADDRESSES).replace("[b, a]", "0"));
    assert_has(&project.read(OUTPUTS), "value = []");

    let inventory = with_instance(&format!("user_data: {{json: {ADDRESSES}}}"));
    let project = Project::generated(
        &in_two_regions(&inventory).replace("[b, a]", "1, per_region: {SBG5: {copies: 0}}"),
    );
    assert_has(&project.read(SITE), "node_1.access_ip_v4");
    assert_has(
        &project.read("terraform/prod/modules/eu_sbg5/main.tf"),
        "jsonencode([])",
    );
}

#[test]
fn it_means_one_site_which_may_be_named_anywhere() {
    refused(
        &in_two_regions(&with_output("{ref: ^instances.node.*.id}")),
        "ambiguous-place",
        "write `node@SITE`",
    );
    for text in ["node@SBG5.*.id", "node.*@SBG5.id", "node.*.id@eu/SBG5"] {
        let inventory = with_output(&format!("{{ref: instances.{text}}}"));
        assert_lists(
            &Project::generated(&in_two_regions(&inventory)).read(OUTPUTS),
            "[module.eu_sbg5.instance_node_b_id, module.eu_sbg5.instance_node_a_id]",
        );
    }
    let inventory = in_two_regions(&with_instance("tags: {ref: ^instances.node.*.id}"));
    refused(
        &inventory.replace("node: {in: all", "node: {in: GRA11"),
        "reference-elsewhere",
        "`node` is not at eu/SBG5",
    );
}

#[test]
fn a_list_that_takes_keys_and_ranges_takes_it_too() {
    let project = Project::generated(&with_stack(
        "networks:\n  lan: {copies: 2, cidr: 10.1.0.0/24}\nregistries:\n  images: {allow: {ref: networks.lan.*.subnet.cidr}}",
    ));
    let code = project.read(SITE);
    assert_has(&code, "= openstack_networking_subnet_v2.lan_1_subnet.cidr");
    assert_has(&code, "= openstack_networking_subnet_v2.lan_2_subnet.cidr");
}

fn layered() -> String {
    with_stacks(
        "data:\n  volumes:\n    disk: {copies: 2, size: 1}\n\
         app:\n  needs: data\n  instances:\n    web:\n      flavor: b3-8\n      image: Debian 12\n      \
         tags: {ref: 'data:volumes.disk.*.id'}\n      args: {depends_on: {ref: volumes.disk.*}}\n\
         spare:",
    )
}

#[test]
fn it_reads_each_copy_from_a_needed_stack() {
    let project = Project::generated(&layered());
    let listed = "[var.data_eu_gra11_volume_disk_1_id, var.data_eu_gra11_volume_disk_2_id]";
    let code = project.read("terraform/app/modules/eu_gra11/main.tf");
    assert_lists(&code, &format!("tags = {listed}"));
    assert_lists(&code, &format!("depends_on = {listed}"));
    let forecast = project.edit("copies: 2", "copies: 3").forecast("generate");
    assert_eq!(
        forecast,
        [
            "create module.eu_gra11.openstack_blockstorage_volume_v3.disk_3",
            "update module.eu_gra11.openstack_compute_instance_v2.web"
        ]
    );
}

#[test]
fn it_follows_an_entry_that_moves() {
    let project = Project::generated(&layered());
    let resources = [(1, UUID), (2, OTHER_UUID)].map(|(copy, id)| {
        let address = format!("module.eu_gra11.openstack_blockstorage_volume_v3.disk_{copy}");
        in_state(&address, json!({"id": id}))
    });
    let state = json!({"version": 4, "resources": resources});
    let command = ["move", "volumes.disk", "spare", "--state", "-"];
    let run = project.run_with(&command, &state.to_string());
    run.ok().says("Stack `app` now needs `spare`.");
    assert_has(&project.read("inventory.yaml"), "'spare:volumes.disk.*.id'");
}

#[test]
fn a_secret_among_them_marks_the_output() {
    for (attribute, is_secret) in [("admin_pass", true), ("name", false)] {
        let reference = format!("{{ref: instances.node.*.{attribute}}}");
        for value in [format!("{{format: {{json: {reference}}}}}"), reference] {
            let code = Project::generated(&with_output(&value)).read(OUTPUTS);
            assert_eq!(code.contains("sensitive = true"), is_secret, "{code}");
        }
    }
}

#[test]
fn the_lock_holds_it_as_the_list_written_out() {
    let written = "[{ref: instances.node.b.access_ip_v4}, {ref: instances.node.a.access_ip_v4}]";
    let project = Project::generated(&with_instance(&format!("tags: {written}")));
    project
        .edit(written, ADDRESSES)
        .run("generate --check")
        .ok();
    let forecast = project
        .edit("[b, a]", "[b, a], per_copy: {a: {config_drive: true}}")
        .forecast("generate --replace instances.node.a");
    let update = "update module.eu_gra11.openstack_compute_instance_v2.web".to_owned();
    assert!(forecast.contains(&update), "{forecast:?}");
}

#[test]
fn a_new_copy_does_not_replace_what_is_protected_unasked() {
    let project = Project::generated(&with_instance(
        "protect: true, zone: {json: {ref: instances.node.*.name}}",
    ));
    project
        .edit("[b, a]", "[b, a, c]")
        .refuses("generate", "replace-unapproved")
        .says("instances.web");
}

#[test]
fn each_mistake_is_reported_at_its_line_and_its_advice_passes() {
    let every = "^{ref: instances.node.*.id}";
    let (one, as_json) = (
        "{ref: instances.node.a.id}",
        "{json: {ref: instances.node.*.id}}",
    );
    let groups = "\n    security_groups:\n      ssh: {copies: 2}";
    let rows = [
        (
            with_instance("tags: ?"),
            "^{ref: instances.node.*}",
            &every[1..],
            "invalid-value",
            "as in `*.id`",
        ),
        (
            with_instance("tags: [a, ?]"),
            "^{ref: instances.node.*}",
            &every[1..],
            "invalid-value",
            "as in `*.id`",
        ),
        (
            with_instance("tags: ?"),
            "^{ref: instances.node.a.id}",
            &every[1..],
            "invalid-value",
            "write `KEY.*`",
        ),
        (
            with_instance("user_data: ?"),
            every,
            one,
            "invalid-value",
            "name one copy in place of `*`",
        ),
        (
            with_instance("metadata: {a: ?}"),
            every,
            as_json,
            "invalid-value",
            "`{json: {ref: ...}}`",
        ),
        (
            with_instance("args: {user_data: ?}"),
            every,
            as_json,
            "wrong-type",
            "`{json: {ref: ...}}`",
        ),
        (
            with_instance("user_data: {format: '{a}', with: {a: ?}}"),
            every,
            as_json,
            "invalid-value",
            "`{json: ...}` makes text",
        ),
        (
            with_instance("security_groups: ?") + groups,
            "^{ref: security_groups.ssh.*}",
            "[ssh.1, ssh.2]",
            "invalid-value",
            "as `KEY.COPY`",
        ),
        (
            with_instance("security_groups: [?]") + groups,
            "^{ref: security_groups.ssh.*}",
            "ssh.1",
            "invalid-value",
            "as `KEY.COPY`",
        ),
        (
            with_instance("copies: ?"),
            every,
            "[b, a]",
            "invalid-value",
            "write its items out",
        ),
        (
            with_instance("tags: ?"),
            "^{ref: instances.node.*.nmae}",
            "{ref: instances.node.*.name}",
            "unknown-attribute",
            "`name`",
        ),
        (
            with_instance("tags: ?"),
            "^{ref: instances.node.*.dsk.id}",
            "{ref: instances.node.*.disk.id}",
            "unknown-part",
            "`disk`",
        ),
        (
            with_instance("tags: {ref: ?}"),
            "^instances.nod.*.id",
            "instances.node.*.id",
            "unknown-reference",
            "`node`",
        ),
        (
            with_output("{ref: ?}"),
            "^instances.node.a.network.*.name",
            "'instances.node.*.network[*].name'",
            "invalid-value",
            "`[*]`",
        ),
        (
            with_output("{ref: ?}"),
            "^instances.*.id",
            "instances.node.*.id",
            "invalid-value",
            "`*` follows the key",
        ),
        (
            with_output("{ref: ?}"),
            "^'instances.node.*[0]'",
            "instances.node.b",
            "invalid-value",
            "a reference is",
        ),
    ];
    refused_beside_valid(&rows);
}

#[test]
fn a_map_with_the_key_ref_stays_a_map() {
    let project = Project::generated(&with_instance("metadata: {ref: refs.heads.*}"));
    assert_has(
        &project.read(SITE),
        r#"metadata = { ref = "refs.heads.*" }"#,
    );
}

#[test]
fn copies_cannot_wait_for_themselves_nor_outgrow_a_list() {
    let own = with_nodes("").replace("[b, a]", &format!("2, tags: {ADDRESSES}"));
    Project::new(&own).refuses("generate", "reference-cycle");
    let servers = with_nodes(&format!(
        "networks:\n  lan: {{cidr: 10.1.0.0/24, dns: {ADDRESSES}}}"
    ));
    Project::new(&servers.replace("[b, a]", "6"))
        .refuses("generate", "invalid-value")
        .says("at most 5 name servers");
    Project::generated(&servers.replace("[b, a]", "5"));
}

#[test]
fn a_thousand_copies_cannot_each_list_a_thousand() {
    let list = "args: {input: {ref: resources.many.*.id}}";
    let project = Project::new(&with_stack(&format!(
        "resources:\n  many: {{type: terraform_data, copies: 1000}}\n  each: {{type: terraform_data, copies: 1000, {list}}}"
    )));
    let run = project.refuses("generate", "over-limit").says("`per_copy`");
    assert_eq!(run.stderr.matches("error[").count(), 1);
    project.edit(list, &format!("per_copy: {{1: {{{list}}}}}"));
    project.run("generate").ok();
}

#[test]
fn rename_remove_and_show_keep_it() {
    let project = Project::generated(&with_nodes(
        "  web: {flavor: b3-8, image: Debian 12, copies: 2, volumes: [data]}\nvolumes:\n  data: {copies: 2, size: 1}\n\
         networks:\n  lan: {cidr: 10.1.0.0/24, dns: {ref: instances.node.*.access_ip_v4}}\n\
         outputs:\n  it: {value: [{ref: instances.web.*.data_attachment.id}]}",
    ));
    project.refuses("remove instances.node", "still-used");
    project.run("remove instances.node.*").exits(2);
    for command in ["rename instances.node worker", "rename volumes.data disk"] {
        let forecast = project.forecast(command);
        assert!(forecast.iter().all(|line| line.starts_with("move ")));
    }
    assert_has(
        &project.read("inventory.yaml"),
        "instances.web.*.disk_attachment.id",
    );
    let shown = project.run("show networks.lan --format json").ok().stdout;
    assert_has(
        &shown,
        r#""value": { "ref": "instances.worker.*.access_ip_v4" }"#,
    );
}

#[test]
fn a_twin_lists_its_own_copies_and_an_output_keeps_its_site() {
    let project = Project::generated(&format!(
        "{}    outputs:\n      it: {{value: {ADDRESSES}}}\n",
        with_instance("tags: {ref: instances.node@GRA11.*.access_ip_v4}")
    ));
    project.run("region add eu SBG5 --like GRA11").ok();
    assert_lists(
        &project.read("terraform/prod/modules/eu_sbg5/main.tf"),
        &format!("tags = {LISTED}"),
    );
    assert_has(
        &project.read("inventory.yaml"),
        "value: {ref: instances.node@GRA11.*.access_ip_v4}",
    );
}

#[test]
fn an_editor_takes_it_where_scaffold_does() {
    let schema = Project::empty().run("schema").ok().json();
    let validator = jsonschema::validator_for(&schema).unwrap();
    for (fields, is_valid) in [
        ("tags: {ref: instances.node.*.id}", true),
        ("tags: [a, {ref: instances.node.*.id}]", true),
        ("user_data: {json: {a: [{ref: instances.node.*.id}]}}", true),
        ("tags: {ref: instances.node.a.id}", false),
        ("security_groups: {ref: instances.node.*.id}", false),
    ] {
        let inventory: Value = serde_yaml::from_str(&with_instance(fields)).unwrap();
        assert_eq!(validator.is_valid(&inventory), is_valid, "{fields}");
    }
}
