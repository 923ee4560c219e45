use crate::project::Project;
use crate::support::{Engine, Root, both_engines};

both_engines!(every_example_passes_fmt_validate_and_tflint);

fn every_example_passes_fmt_validate_and_tflint(engine: Engine) {
    for name in Project::example_names() {
        let project = Project::example(&name);
        let generated = project.run("generate --format json").ok().json();
        for stack in generated["stacks"].as_array().unwrap() {
            Root::new(engine, project.path(stack["folder"].as_str().unwrap())).lint();
        }
    }
}
