//! Where a stack keeps its state.

use crate::catalog::{self, BACKENDS, OVH};
use crate::diagnostic::{Code, Diagnostics, error, nearest};
use crate::inventory::or_empty;
use crate::source::Span;
use crate::yaml::{Node, Pair, Type, Value};

pub struct Backend {
    /// Terraform's name for it.
    pub name: String,
    pub span: Span,
    pub args: Node,
    pub country: Option<&'static str>,
}

/// Ours: the `s3` backend, with the settings that OVHcloud's Object Storage needs.
const OVH_S3: &str = "ovh_s3";

impl Backend {
    pub(super) fn resolve(
        stack: &Pair,
        project: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let pair = written(&stack.value).filter(|pair| !pair.value.holds_invalid())?;
        let args = literal(&pair.value, &stack.key, diagnostics);
        // The project's name is in the key, so that two projects can share a bucket.
        let own = format!("{project}/{}", stack.key);
        if &*pair.key == OVH_S3 {
            return ovh_s3(&args, &own, diagnostics);
        }
        let Some(known) = catalog::backend_type(&pair.key) else {
            let names = BACKENDS.iter().map(|known| known.name.as_str());
            let problem = error(
                Code::UnknownKey,
                format!("there is no backend `{}`", pair.key),
            )
            .at(pair.span)
            .suggest(&pair.key, [OVH_S3].into_iter().chain(names));
            diagnostics.push(problem);
            return None;
        };
        let keyed = known.keyed.iter().filter(|keyed| !args.has(&keyed.setting));
        let default = keyed.map(|keyed| (&*keyed.setting, format!("{own}{}", keyed.suffix).into()));
        let args = args.overridden_by(&Node::map(default));
        Some(Self {
            name: pair.key.to_string(),
            span: pair.span,
            args,
            country: None,
        })
    }

    /// The setting that gets the stack's key, unless it is written.
    pub fn keyed_setting(&self) -> Option<&'static str> {
        Some(&catalog::backend_type(&self.name)?.keyed.as_ref()?.setting)
    }

    /// The settings that say where the state is, and that are left to `init -backend-config`.
    pub fn missing_for_readers(&self) -> Vec<&'static str> {
        let known = catalog::backend_type(&self.name);
        let coordinates = known.iter().flat_map(|known| &known.location);
        coordinates
            .filter(|it| it.required && !self.args.has(&it.setting))
            .map(|it| it.setting.as_str())
            .collect()
    }

    /// Whether the engines take this setting as a nested block.
    pub fn is_block(&self, setting: &str) -> bool {
        let known = catalog::backend_type(&self.name);
        known.is_some_and(|known| known.blocks.iter().any(|block| block == setting))
    }
}

/// The backend that a stack names. One with no value has no settings, and is unset beside another.
pub(super) fn written(stack: &Node) -> Option<Pair> {
    let set = stack.pairs_of("backend").next();
    let pair = set.or(stack.all_pairs_of("backend").first())?;
    Some(Pair {
        value: or_empty(&pair.value),
        ..pair.clone()
    })
}

/// Fills in `{stack}`. A backend is read before any variable, so nothing in it can be computed.
fn literal(node: &Node, stack: &str, diagnostics: &mut Diagnostics) -> Node {
    if ["hcl", "ref", "file", "format"]
        .iter()
        .any(|key| node.has(key))
    {
        let problem = error(Code::InvalidValue, "a backend takes only plain values").at(node.span);
        diagnostics.push(
            problem.help("use `{stack}` in text, or pass the value with `init -backend-config`"),
        );
    }
    match &node.value {
        Value::Scalar(text, Type::Text) => {
            node.with(Node::from(text.replace("{stack}", stack)).value)
        }
        _ => node.map_children(|_, value| literal(value, stack, diagnostics)),
    }
}

fn ovh_s3(args: &Node, own: &str, diagnostics: &mut Diagnostics) -> Option<Backend> {
    let (written, span) = (args.text_of("region")?, args.span_of("region"));
    let by_compute =
        catalog::region(&OVH.regions, written).and_then(|region| region.storage.as_deref());
    let Some(region) = OVH.storage_region(by_compute.unwrap_or(written)) else {
        let names = || {
            OVH.storage_regions
                .iter()
                .map(|region| region.name.as_str())
        };
        let problem = error(
            Code::UnknownRegion,
            format!("the catalog has no storage region `{written}`"),
        )
        .at(span);
        let problem = problem.suggest(nearest(written, names()).unwrap_or_default(), names());
        diagnostics.push(problem.help("for a new one, use the `s3` backend with raw arguments"));
        return None;
    };
    let key = args
        .text_of("key")
        .map_or(format!("{own}/terraform.tfstate"), str::to_owned);
    let settings = [
        ("bucket", args.get("bucket").into()),
        ("key", key.into()),
        ("region", region.name.to_ascii_lowercase().into()),
        (
            "endpoints",
            Node::map([("s3", region.s3_endpoint.as_str().into())]),
        ),
        (
            "use_lockfile",
            args.flag("use_lockfile").unwrap_or(true).into(),
        ),
    ];
    // The `skip_` flags turn off the calls that only AWS answers.
    let flags = [
        "skip_credentials_validation",
        "skip_region_validation",
        "skip_requesting_account_id",
        "skip_s3_checksum",
    ];
    let encrypt = args.flag("encrypt").map(|flag| ("encrypt", flag.into()));
    let args = Node::map(
        settings
            .into_iter()
            .chain(encrypt)
            .chain(flags.map(|flag| (flag, true.into()))),
    );
    Some(Backend {
        name: "s3".to_owned(),
        span,
        args,
        country: Some(&region.country),
    })
}
