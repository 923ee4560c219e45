//! Terraform's name for a resource or a module.

use super::resource_type::ResourceType;
use super::text::text_name;

text_name! {
    /// An address from the root, such as `module.eu_gra11.openstack_compute_keypair_v2.ops`.
    ///
    /// A generated one has no instance key. One from a state or a plan may: `aws_instance.web[0]`.
    Address
}

impl Address {
    /// `module.NAME`.
    pub fn of_module(name: &str) -> Self {
        Self(format!("module.{name}"))
    }

    /// The address of `TYPE.NAME`, or of `module.NAME`, inside a place's module.
    pub fn in_module(module: &str, local: &str) -> Self {
        Self(["module.", module, ".", local].concat())
    }

    /// The address of `local` in the same place's module as this one.
    pub fn sibling(&self, local: &str) -> Self {
        Self(format!("{}.{local}", self.module()))
    }

    /// The module of a generated address's place: its `module.NAME`.
    pub fn module(&self) -> Self {
        match self.0.match_indices('.').nth(1) {
            Some((second_dot, _)) => self.0[..second_dot].into(),
            None => self.clone(),
        }
    }

    /// The type in an address that has no instance key.
    pub fn resource_type(&self) -> ResourceType {
        self.type_name().into()
    }

    /// The name of its type's provider.
    pub fn provider(&self) -> &str {
        ResourceType::provider_of(self.type_name())
    }

    fn type_name(&self) -> &str {
        self.0.rsplit('.').nth(1).unwrap_or_default()
    }

    /// Whether this is `outer`, or lies inside that module. Instance keys must match too.
    pub fn is_within(&self, outer: &Self) -> bool {
        let rest = self.0.strip_prefix(&outer.0);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// This address, and then those of the resource and the modules around it, innermost first.
    pub fn with_enclosing(&self) -> impl Iterator<Item = Self> {
        let separators = self.0.rmatch_indices(['.', '[']);
        let enclosing = separators.map(|(at, _)| Self::from(&self.0[..at]));
        std::iter::once(self.clone()).chain(enclosing)
    }

    /// Without the instance keys of its modules and its own, as a `removed` block needs it.
    pub fn without_keys(&self) -> Self {
        let mut keyless = String::with_capacity(self.0.len());
        let mut in_key = false;
        // A quoted key may hold brackets, and quotes behind a backslash.
        let mut in_quotes = false;
        let mut is_escaped = false;
        for c in self.0.chars() {
            let was_in_key = in_key;
            match c {
                _ if is_escaped => is_escaped = false,
                '\\' => is_escaped = true,
                '"' => in_quotes = !in_quotes,
                '[' | ']' if !in_quotes => in_key = c == '[',
                _ => {}
            }
            if !in_key && !was_in_key {
                keyless.push(c);
            }
        }
        Self(keyless)
    }
}
