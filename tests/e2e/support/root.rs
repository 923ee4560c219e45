use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use super::process::{self, Output, setting};
use super::{Plan, published_providers, schemas};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Tofu,
    Terraform,
}

impl Engine {
    pub fn program(self) -> &'static str {
        match self {
            Self::Tofu => "tofu",
            Self::Terraform => "terraform",
        }
    }
}

/// A root module, run with an empty home and none of the caller's credentials or proxies.
pub struct Root {
    pub engine: Engine,
    pub dir: PathBuf,
    env: BTreeMap<OsString, OsString>,
    _home: TempDir,
}

impl Root {
    #[track_caller]
    pub fn new(engine: Engine, dir: impl AsRef<Path>) -> Self {
        let home = TempDir::new().expect("a temporary directory");
        let mut env = BTreeMap::new();
        for name in ["PATH", "TF_CLI_CONFIG_FILE"] {
            env.insert(name.into(), setting(name).into());
        }
        env.insert("STAND_IN_TABLES".into(), schemas::folder().into());
        env.insert("HOME".into(), home.path().into());
        env.insert("CHECKPOINT_DISABLE".into(), "1".into());
        env.insert("TF_INPUT".into(), "0".into());
        Self {
            engine,
            dir: dir.as_ref().to_owned(),
            env,
            _home: home,
        }
    }

    #[must_use]
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.env.insert(name.as_ref().into(), value.as_ref().into());
        self
    }

    #[must_use]
    pub fn envs(
        self,
        all: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        all.into_iter()
            .fold(self, |root, (name, value)| root.env(name, value))
    }

    /// With the stand-in and these values, even where published providers are asked for: those would call real APIs.
    #[must_use]
    pub fn on_stand_in(self, values: &Value) -> Self {
        let mirror = Path::new(&setting("TF_CLI_CONFIG_FILE")).with_file_name("mirror.tfrc");
        self.env("TF_CLI_CONFIG_FILE", mirror)
            .env("STAND_IN_VALUES", values.to_string())
    }

    /// Runs the engine, without colour. Does not run `init`.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Output {
        let mut command = self.command(self.engine.program());
        process::run(command.env("TF_CLI_ARGS", "-no-color").args(args))
    }

    /// Runs another program, such as terragrunt, in the same directory and environment.
    #[track_caller]
    pub fn run_tool(&self, program: &str, args: &[&str]) -> Output {
        process::run(self.command(program).args(args))
    }

    #[track_caller]
    pub fn init(&self) {
        self.try_init(&[]).expect_ok();
    }

    #[track_caller]
    pub fn plan(&self) -> Plan {
        self.plan_with(&[])
    }

    #[track_caller]
    pub fn plan_with(&self, extra_args: &[&str]) -> Plan {
        match self.save_plan(extra_args) {
            Ok(plan) => plan,
            Err(output) => panic!("{} plan failed:\n{}", self.engine.program(), output.text),
        }
    }

    /// The error is what the engine printed, on one line.
    #[track_caller]
    pub fn try_plan(&self) -> Result<Plan, String> {
        self.save_plan(&[]).map_err(|output| output.unwrapped())
    }

    /// Plans and applies, and returns the plan that was applied.
    #[track_caller]
    pub fn apply(&self) -> Plan {
        let plan = self.plan();
        self.apply_plan(&plan);
        plan
    }

    /// The error is what the engine printed, on one line.
    #[track_caller]
    pub fn try_apply(&self) -> Result<Plan, String> {
        let plan = self.try_plan()?;
        let output = self.run(&["apply", utf8(&plan.file)]);
        if output.ok {
            Ok(plan)
        } else {
            Err(output.unwrapped())
        }
    }

    #[track_caller]
    pub fn apply_plan(&self, plan: &Plan) {
        self.run(&["apply", utf8(&plan.file)]).expect_ok();
    }

    /// Starts an apply, and runs `meanwhile` while that waits at its question.
    #[track_caller]
    pub fn apply_after<T>(&self, meanwhile: impl FnOnce() -> T) -> T {
        let mut command = self.command(self.engine.program());
        command.env_remove("TF_INPUT").args(["apply", "-no-color"]);
        let mut apply = rexpect::session::spawn_command(command, Some(300_000)).unwrap();
        apply.exp_string("Enter a value:").unwrap();
        let result = meanwhile();
        apply.send_line("yes").unwrap();
        let rest = apply.exp_eof().unwrap();
        assert!(rest.contains("Apply complete!"), "{rest}");
        result
    }

    /// The state as stored: `resources[].instances[].attributes`.
    #[track_caller]
    pub fn state(&self) -> Value {
        self.run_initialized(&["state", "pull"]).json()
    }

    /// An object of each output's value by name.
    #[track_caller]
    pub fn outputs(&self) -> Value {
        let outputs = self.run_initialized(&["output", "-json"]).json();
        let outputs = outputs.as_object().expect("an object of outputs");
        outputs
            .iter()
            .map(|(name, output)| (name.clone(), output["value"].clone()))
            .collect()
    }

    /// Fails on anything that `fmt`, `validate` or tflint has to say, warnings included.
    #[track_caller]
    pub fn lint(&self) {
        self.run(&["fmt", "-check", "-diff", "-recursive"])
            .expect_ok();
        // A backend would be contacted, and `validate` needs none.
        self.try_init(&["-backend=false"]).expect_ok();
        let report = self.run(&["validate", "-json"]).json();
        assert!(report["warning_count"] == 0, "validate warns: {report:#}");
        self.run_tool("tflint", &["--recursive", "--no-color"])
            .expect_ok();
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.dir).env_clear().envs(&self.env);
        command
    }

    #[track_caller]
    fn try_init(&self, extra_args: &[&str]) -> Output {
        // The engines do not lock the plugin cache that the published providers share.
        static PLUGIN_CACHE: Mutex<()> = Mutex::new(());
        let _turn = published_providers().then(|| PLUGIN_CACHE.lock());
        self.run(&[&["init"], extra_args].concat())
    }

    /// Runs `init` only if the engine asks for it, as it does once a module has been added.
    #[track_caller]
    fn run_initialized(&self, args: &[&str]) -> Output {
        if self.dir.join(".terraform").exists() {
            let output = self.run(args);
            let advice = format!("{} init", self.engine.program());
            if output.ok || !output.unwrapped().contains(&advice) {
                return output;
            }
        }
        let init = self.try_init(&[]);
        if init.ok { self.run(args) } else { init }
    }

    #[track_caller]
    fn save_plan(&self, extra_args: &[&str]) -> Result<Plan, Output> {
        let file = NamedTempFile::new()
            .expect("a temporary file")
            .into_temp_path();
        let output = self.run_initialized(&[&["plan", "-out", utf8(&file)], extra_args].concat());
        if !output.ok {
            // A test that expects a failure must not be satisfied by this one.
            assert!(
                !output.text.contains("stand-in provider:"),
                "{}",
                output.text
            );
            return Err(output);
        }
        let json = self.run(&["show", "-json", utf8(&file)]).json();
        Ok(Plan {
            json,
            text: output.unwrapped(),
            file,
        })
    }
}

fn utf8(path: &Path) -> &str {
    path.to_str().expect("a temporary path in UTF-8")
}
