//! What users have stored must go on opening. The files in `tests/stored` are never edited: a new
//! format gets a folder of its own.

use crate::project::Project;

#[test]
fn format_1_opens_with_its_history_and_forecasts_nothing() {
    let project = Project::new(include_str!("../stored/1/inventory.yaml"));
    project.write("scaffold.lock", include_str!("../stored/1/scaffold.lock"));
    assert_eq!(project.forecast("generate"), [""; 0]);
    let file = |name: &str| project.read(&format!("terraform/prod/{name}.tf"));
    assert!(
        file("moved").contains("from = module.eu_gra11.openstack_blockstorage_volume_v3.data\n")
    );
    assert!(file("removed").contains("from = module.eu_sbg5\n"));
    assert!(file("providers").contains("alias = \"eu_sbg5\""));
}

#[test]
fn lock_format_2_opens_with_its_history_and_its_layers() {
    let project = Project::new(include_str!("../stored/2/inventory.yaml"));
    project.write("scaffold.lock", include_str!("../stored/2/scaffold.lock"));
    assert_eq!(project.forecast("generate"), [""; 0]);
    let file = |name: &str| project.read(&format!("terraform/{name}.tf"));
    assert!(
        file("base/moved")
            .contains("from = module.eu_gra11.openstack_blockstorage_volume_v3.data\n")
    );
    assert!(file("base/removed").contains("from = module.eu_sbg5\n"));
    assert!(file("app/needs").contains("data \"terraform_remote_state\" \"base\""));
}
