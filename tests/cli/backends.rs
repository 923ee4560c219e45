//! Every backend of both engines: no secret is written or shown, and a state has one location.

use crate::inventories::{HEAD, with_stack};
use crate::project::{Project, assert_has};

const SECRET: &str = "FAKESECRET";

/// A backend with a secret, and the way in which the refusal says to give it.
const WITH_SECRETS: &[(&str, &str)] = &[
    (
        "s3: {bucket: b, sse_customer_key: FAKESECRET}",
        "AWS_SSE_CUSTOMER_KEY",
    ),
    (
        "s3: {bucket: b, secret_key: FAKESECRET}",
        "AWS_SECRET_ACCESS_KEY",
    ),
    (
        "s3: {bucket: b, http_proxy: 'me:FAKESECRET@proxy:3128'}",
        "HTTP_PROXY",
    ),
    (
        "s3: {endpoints: {s3: 'https://me:$FAKESECRET@s3.example'}}",
        "-backend-config",
    ),
    (
        "s3: {assume_role_with_web_identity: {web_identity_token: FAKESECRET}}",
        "-backend-config",
    ),
    (
        "gcs: {bucket: b, encryption_key: FAKESECRET}",
        "GOOGLE_ENCRYPTION_KEY",
    ),
    (
        "gcs: {bucket: b, encryption_key: /FAKESECRET/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=}",
        "GOOGLE_ENCRYPTION_KEY",
    ),
    (
        r#"gcs: {credentials: '{"type": "authorized_user", "refresh_token": "FAKESECRET"}'}"#,
        "GOOGLE_BACKEND_CREDENTIALS",
    ),
    (
        "azurerm: {customer_provided_key: FAKESECRET}",
        "ARM_CUSTOMER_PROVIDED_KEY",
    ),
    (
        "azurerm: {client_certificate: FAKESECRET}",
        "ARM_CLIENT_CERTIFICATE",
    ),
    (
        "azurerm: {sas_token: '?sv=1&sig=FAKESECRET'}",
        "ARM_SAS_TOKEN",
    ),
    ("consul: {http_auth: 'me:FAKESECRET'}", "CONSUL_HTTP_AUTH"),
    (
        "consul: {address: 'me:FAKESECRET@consul:8500'}",
        "CONSUL_HTTP_ADDR",
    ),
    (
        "cos: {security_token: FAKESECRET}",
        "TENCENTCLOUD_SECURITY_TOKEN",
    ),
    ("oss: {secret_key: FAKESECRET}", "ALICLOUD_SECRET_KEY"),
    ("oci: {sse_customer_key: FAKESECRET}", "-backend-config"),
    (
        "http: {headers: {Authorization: Bearer FAKESECRET}}",
        "-backend-config",
    ),
    (
        "http: {headers: {proxy-authorization: FAKESECRET}}",
        "-backend-config",
    ),
    (
        "http: {headers: {Cookie: session=FAKESECRET}}",
        "-backend-config",
    ),
    (
        "http: {headers: {X-Pass: Basic FAKESECRET}}",
        "-backend-config",
    ),
    (
        "http: {address: 'https://h/s?sv=1&sig=%2FFAKESECRET'}",
        "TF_HTTP_ADDRESS",
    ),
    (
        "http: {lock_address: 'https://me:*FAKESECRET@h/s'}",
        "TF_HTTP_LOCK_ADDRESS",
    ),
    (
        "http: {client_private_key_pem: FAKESECRET}",
        "TF_HTTP_CLIENT_PRIVATE_KEY_PEM",
    ),
    (
        "kubernetes: {client_key: FAKESECRET}",
        "KUBE_CLIENT_KEY_DATA",
    ),
    (
        "kubernetes: {exec: {command: c, args: [login, --client-secret, FAKESECRET]}}",
        "-backend-config",
    ),
    (
        "kubernetes: {exec: {command: c, args: [--token=$FAKESECRET]}}",
        "-backend-config",
    ),
    (
        "kubernetes: {exec: {command: c, env: {PGPASSWORD: FAKESECRET}}}",
        "-backend-config",
    ),
    (
        "pg: {conn_str: 'host=db sslpassword=FAKESECRET'}",
        "PG_CONN_STR",
    ),
    (
        "pg: {conn_str: 'host=db password = !FAKESECRET'}",
        "PG_CONN_STR",
    ),
    (
        "pg: {conn_str: 'postgres://db/state?sslmode=require&sslpassword=FAKESECRET'}",
        "PG_CONN_STR",
    ),
    (
        "pg: {conn_str: 'postgres://me:%40FAKESECRET@db/state'}",
        "PG_CONN_STR",
    ),
    ("remote: {token: FAKESECRET}", "-backend-config"),
];

const WITHOUT_SECRETS: &[&str] = &[
    "s3: {bucket: b, key: 'team=auth/auth=x/state', kms_key_id: alias/state, encrypt: true}",
    "s3: {bucket: b, http_proxy: 'proxy:3128', assume_role: {role_arn: 'arn:aws:iam::1:role/a@b'}}",
    "gcs: {bucket: b, encryption_key: ~/keys/state.key, credentials: sa.json}",
    "gcs: {bucket: b, encryption_key: /run/secrets/state, kms_encryption_key: ''}",
    "azurerm: {client_certificate_path: c.pfx, use_azuread_auth: true, client_id: i}",
    "consul: {address: 'consul:8500', key_file: consul.key}",
    "oci: {private_key_path: k.pem, auth: APIKey, sse_customer_key_sha256: h}",
    "http: {address: 'https://h/s?key=prod', username: me, headers: {X-Auth-User: me}}",
    "kubernetes: {secret_suffix: s, client_certificate: public, exec: {command: aws, args: [eks, get-token, c]}}",
    "pg: {conn_str: 'postgres://me@db:5432/state?sslkey=/k.pem&passfile=/p'}",
];

/// Two spellings of one place.
const SAME: &[(&str, &str)] = &[
    (
        "s3: {bucket: b, key: k, endpoint: s3.example}",
        "s3: {bucket: b, key: k, endpoints: {s3: 'https://S3.example:443/', sts: x}}",
    ),
    (
        "s3: {bucket: b, key: k}",
        "s3: {bucket: b, key: k, endpoints: {s3: 'https://s3.eu-west-3.amazonaws.com'}}",
    ),
    (
        "s3: {bucket: b, key: k}",
        "s3: {bucket: b, key: k, role_arn: r, insecure: true, force_path_style: true, workspace_key_prefix: 'env:'}",
    ),
    (
        "ovh_s3: {bucket: bbb, key: k, region: GRA}",
        "s3: {bucket: bbb, key: k, region: us-east-1, endpoint: 'https://s3.gra.io.cloud.ovh.net/'}",
    ),
    (
        "gcs: {bucket: b, prefix: a/b}",
        "gcs: {bucket: b, prefix: /a//b/, credentials: sa.json}",
    ),
    (
        "azurerm: {storage_account_name: a, key: k}",
        "azurerm: {storage_account_name: a, key: k, environment: public, resource_group_name: g, tenant_id: t}",
    ),
    (
        "consul: {path: p, address: 'c:8500'}",
        "consul: {path: p, address: 'https://C:8500', gzip: true}",
    ),
    (
        "cos: {bucket: b, prefix: a/b}",
        "cos: {bucket: b, prefix: a, key: b/terraform.tfstate, accelerate: true}",
    ),
    (
        "oss: {bucket: b, prefix: a}",
        "oss: {bucket: b, prefix: ./a/, endpoint: oss-cn-beijing-internal.aliyuncs.com}",
    ),
    (
        "oci: {namespace: ns, bucket: b, key: k}",
        "oci: {namespace: ns, bucket: b, key: k, config_file_profile: p}",
    ),
    (
        "http: {address: 'https://h/s'}",
        "http: {address: 'https://me@H:443/s', update_method: PUT}",
    ),
    (
        "kubernetes: {secret_suffix: 1, config_path: ~/c}",
        "kubernetes: {secret_suffix: '1', config_paths: [~/c], namespace: default, labels: {a: b}}",
    ),
    (
        "local: {path: ../all.tfstate}",
        "local: {path: ./../../terraform/all.tfstate}",
    ),
    (
        "pg: {conn_str: 'postgres://me@db/state'}",
        "pg: {conn_str: \"host=DB port = 5432 dbname='state' user=you\", schema_name: terraform_remote_state}",
    ),
    (
        "remote: {organization: o, workspaces: {name: w}}",
        "remote: {hostname: app.terraform.io, organization: o, workspaces: {name: w}}",
    ),
];

const DIFFERENT: &[(&str, &str)] = &[
    ("s3: {bucket: b, key: k}", "s3: {bucket: b, key: K}"),
    (
        "s3: {bucket: b, key: k}",
        "s3: {bucket: b, key: k, endpoint: s3.example}",
    ),
    (
        "ovh_s3: {bucket: bbb, key: k, region: GRA}",
        "ovh_s3: {bucket: bbb, key: k, region: SBG}",
    ),
    (
        "gcs: {bucket: b, prefix: a}",
        "gcs: {bucket: b, prefix: a/b}",
    ),
    (
        "azurerm: {container_name: a, key: k}",
        "azurerm: {container_name: b, key: k}",
    ),
    ("consul: {path: p}", "consul: {path: p, datacenter: two}"),
    (
        "cos: {bucket: b, prefix: a}",
        "cos: {bucket: b, prefix: a, key: other}",
    ),
    (
        "http: {address: 'https://h/s?id=1'}",
        "http: {address: 'https://h/s?id=2'}",
    ),
    (
        "kubernetes: {secret_suffix: s}",
        "kubernetes: {secret_suffix: s, namespace: other}",
    ),
    ("local: {path: ../a.tfstate}", "local: {path: a.tfstate}"),
    (
        "pg: {conn_str: 'postgres://me@db'}",
        "pg: {conn_str: 'postgres://you@db'}",
    ),
    (
        "pg: {conn_str: 'host=db dbname=s'}",
        "pg: {conn_str: 'host=db dbname=s', schema_name: other}",
    ),
    (
        "remote: {workspaces: {name: w}}",
        "remote: {workspaces: {prefix: w}}",
    ),
];

fn with_backend(backend: &str) -> String {
    with_stack(&format!("backend: {{{backend}}}"))
}

fn two_stacks(one: &str, other: &str) -> String {
    with_backend(one) + &format!("  test:\n    backend: {{{other}}}\n")
}

#[test]
fn a_secret_is_refused_unseen_with_the_way_to_give_it() {
    for (backend, way) in WITH_SECRETS {
        let project = Project::new(&with_backend(backend));
        project
            .refuses("generate", "secret-in-inventory")
            .never_says(SECRET)
            .says(way);
    }
}

#[test]
fn a_secret_is_found_through_an_anchor_and_in_an_included_file() {
    let project = Project::new(&format!("{HEAD}include: more.yaml\n"));
    project.write(
        "more.yaml",
        "x-s: &s\n  consul:\n    http_auth: FAKESECRET\nstacks:\n  prod: {backend: *s}\n",
    );
    project
        .refuses("generate", "secret-in-inventory")
        .never_says(SECRET);
    project
        .run("check --format json")
        .exits(1)
        .never_says(SECRET);
}

#[test]
fn what_only_names_or_leads_to_a_secret_passes() {
    for backend in WITHOUT_SECRETS {
        Project::generated(&with_backend(backend));
    }
}

/// What an earlier release generated from `backend`, with `secret` where that has `harmless`.
fn generated_before(backend: &str, harmless: &str, secret: &str) -> Project {
    let project = Project::generated(&with_backend(backend));
    for path in [
        "inventory.yaml",
        "scaffold.lock",
        "terraform/prod/backend.tf",
    ] {
        project.edit_file(path, harmless, secret);
    }
    project
}

#[test]
fn a_secret_that_was_generated_is_refused_and_taking_it_out_moves_no_state() {
    let cases = [
        (
            "s3: {bucket: b, dynamodb_table: FAKESECRET}",
            "dynamodb_table",
            "sse_customer_key",
            ", sse_customer_key: FAKESECRET",
        ),
        (
            "pg: {conn_str: 'host=db sslcert=FAKESECRET'}",
            "sslcert",
            "sslpassword",
            " sslpassword=FAKESECRET",
        ),
        (
            "http: {address: 'https://h/s?id=FAKESECRET'}",
            "?id",
            "?sig",
            "?sig=FAKESECRET",
        ),
        (
            "http: {address: h, headers: {Team: FAKESECRET}}",
            "Team",
            "Authorization",
            "Authorization: FAKESECRET",
        ),
    ];
    for (backend, harmless, secret, taken_out) in cases {
        let project = generated_before(backend, harmless, secret);
        project.refuses("generate", "secret-in-inventory");
        project.edit(taken_out, "");
        // `--force`, because the test edited a generated file.
        project
            .run("generate --force --diff")
            .ok()
            .never_says(SECRET);
        project
            .run("generate --force")
            .ok()
            .never_says("state-moved");
        assert!(project.tree().values().all(|text| !text.contains(SECRET)));
    }
}

#[test]
fn another_spelling_moves_no_state_and_is_a_clash_between_stacks() {
    for (one, other) in SAME {
        let project = Project::generated(&with_backend(one));
        project.write("inventory.yaml", with_backend(other));
        project.run("generate").ok();
        project.write("inventory.yaml", two_stacks(other, one));
        project.refuses("generate", "shared-state");
    }
}

#[test]
fn another_place_moves_the_state_and_is_no_clash() {
    for (one, other) in DIFFERENT {
        let project = Project::generated(&two_stacks(one, other));
        project.write("inventory.yaml", two_stacks(other, one));
        project.refuses("generate", "state-moved");
    }
}

#[test]
fn the_default_state_can_be_spelt_out_but_not_shared() {
    let project = Project::generated(&with_stack("preflight: true"));
    project.write(
        "inventory.yaml",
        with_backend("local: {path: ./terraform.tfstate}"),
    );
    project.run("generate").ok();
    let other = "  test:\n    backend: {local: {path: ../prod/terraform.tfstate}}\n";
    project.write("inventory.yaml", with_stack("preflight: true") + other);
    project.refuses("generate", "shared-state");
}

#[test]
fn a_bucket_s_region_may_move_a_state_but_tells_no_two_apart() {
    let [paris, milan] =
        ["eu-west-3", "eu-south-1"].map(|it| format!("s3: {{bucket: b, key: k, region: {it}}}"));
    let project = Project::generated(&with_backend(&paris));
    project.write("inventory.yaml", with_backend(&milan));
    project.refuses("generate", "state-moved");
    Project::new(&two_stacks(&paris, &milan)).refuses("generate", "shared-state");
}

#[test]
fn a_clash_that_was_generated_is_a_warning_and_a_new_stack_cannot_join_it() {
    let project = Project::generated(&two_stacks("gcs: {prefix: p}", "gcs: {prefix: other}"));
    for path in [
        "inventory.yaml",
        "scaffold.lock",
        "terraform/test/backend.tf",
    ] {
        project.edit_file(path, "other", "p/");
    }
    project
        .run("generate --force")
        .ok()
        .says("warning[shared-state]");
    project.edit(
        "stacks:\n",
        "stacks:\n  first: {backend: {gcs: {prefix: /p}}}\n",
    );
    project.refuses("generate", "shared-state");
}

#[test]
fn a_renamed_stack_keeps_its_state_beside_a_backend_that_is_unset() {
    let backend = "backend: {s3: {bucket: states, region: eu-west-3}, gcs: null}";
    let project = Project::generated(&with_stack(backend));
    project.run("rename prod live --migrated live:").ok();
    let code = project.read("terraform/live/backend.tf");
    assert_has(&code, "acme/prod/terraform.tfstate");
}
