//! Terraform's name for a resource or a module.

use super::resource_type::ResourceType;
use super::text::{dots, text_name};

text_name! {
    /// An address from the root, such as `module.eu_gra11.openstack_compute_keypair_v2.ops`.
    ///
    /// A generated one has no instance key. One from a state or a plan may: `aws_instance.web[0]`.
    Address
}

impl Address {
    /// `module.NAME`.
    pub fn of_module(name: &str) -> Self {
        format!("module.{name}").into()
    }

    /// The address of `TYPE.NAME`, or of `module.NAME`, inside a place's module.
    pub fn in_module(module: &str, local: &str) -> Self {
        ["module.", module, ".", local].concat().into()
    }

    /// `STACK:ADDRESS`, as other stacks know it. One that names its stack already stays.
    pub fn in_stack(&self, stack: &str) -> Self {
        if self.is_foreign() {
            self.clone()
        } else {
            [stack, ":", &self.0].concat().into()
        }
    }

    /// Whether a generated address names another stack.
    pub fn is_foreign(&self) -> bool {
        self.0.contains(':')
    }

    /// The stack and the address there, if it is foreign.
    pub fn split_stack(&self) -> Option<(&str, Self)> {
        let (stack, address) = self.0.split_once(':')?;
        Some((stack, address.into()))
    }

    /// Its shortest text for `owner`: without the place's module, if both are in the same one.
    pub fn seen_from(&self, owner: &Self) -> &str {
        let module = owner.module_text();
        let local = self
            .0
            .strip_prefix(module)
            .and_then(|rest| rest.strip_prefix('.'));
        local.unwrap_or(&self.0)
    }

    /// The reverse of [`Address::seen_from`], for an owner at this address.
    pub fn resolve(&self, text: &str) -> Self {
        let is_whole = dots(text).count() > 1;
        if is_whole {
            text.into()
        } else {
            [self.module_text(), ".", text].concat().into()
        }
    }

    /// The module of a generated address's place: its `module.NAME`.
    pub fn module(&self) -> Self {
        self.module_text().into()
    }

    fn module_text(&self) -> &str {
        &self.0[..dots(&self.0).nth(1).unwrap_or(self.0.len())]
    }

    /// Whether it lies in a module that a place's module calls.
    pub fn is_in_called_module(&self) -> bool {
        self.inside(&self.module())
            .is_some_and(|local| local.starts_with("module."))
    }

    /// The address within a module, if it lies in that one.
    pub fn inside(&self, module: &Self) -> Option<&str> {
        self.0.strip_prefix(module.as_str())?.strip_prefix('.')
    }

    /// The type in an address that has no instance key.
    pub fn resource_type(&self) -> ResourceType {
        self.type_name().into()
    }

    pub fn is_module_call(&self) -> bool {
        self.type_name() == "module"
    }

    /// The name of its type's provider.
    pub fn provider(&self) -> &str {
        ResourceType::provider_of(self.type_name())
    }

    fn type_name(&self) -> &str {
        let mut dots = dots(&self.0).rev();
        let end = dots.next().unwrap_or(0);
        &self.0[dots.next().map_or(0, |dot| dot + 1)..end]
    }

    /// Whether this is `outer`, or lies inside that module. Instance keys must match too.
    pub fn is_within(&self, outer: &Self) -> bool {
        let rest = self.0.strip_prefix(outer.as_str());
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
        keyless.into()
    }
}
