use crate::project::Project;

#[test]
fn every_example_starts_a_project_that_is_up_to_date() {
    for name in Project::example_names() {
        let project = Project::empty();
        project
            .run(&format!("new infra --example {name}"))
            .ok()
            .never_says("warning");
        assert!(project.has("infra/scaffold.lock"));
        project
            .run("-C infra generate --check")
            .ok()
            .says("up to date");
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    for name in Project::example_names() {
        let [first, second] = [(); 2].map(|()| Project::example(&name));
        first.run("generate").ok();
        second.run("generate").ok();
        assert_eq!(first.tree(), second.tree());
    }
}
