//! Blocks and arguments. Expressions stay text.

use smol_str::{SmolStr, format_smolstr};

use super::literal::unquote;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Argument {
        name: SmolStr,
        code: SmolStr,
    },
    Block(Block),
    /// With its `#`.
    Comment(SmolStr),
    Blank,
}

impl Statement {
    pub fn argument(name: &str, code: impl Into<SmolStr>) -> Self {
        Self::Argument {
            name: name.into(),
            code: code.into(),
        }
    }

    /// The name of an argument, or the kind of a block.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Argument { name, .. } => Some(name),
            Self::Block(block) => Some(&block.kind),
            Self::Comment(_) | Self::Blank => None,
        }
    }

    fn is_block(&self) -> bool {
        matches!(self, Self::Block(_))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// Comment lines above the block, each with its `#`.
    pub comments: Vec<SmolStr>,
    pub kind: SmolStr,
    pub labels: Vec<SmolStr>,
    pub body: Vec<Statement>,
}

impl Block {
    pub fn new(kind: &str, labels: &[&str]) -> Self {
        let labels = labels.iter().map(|&label| label.into()).collect();
        Self {
            kind: kind.into(),
            labels,
            ..Self::default()
        }
    }

    /// Puts a comment of ours above the block.
    pub fn explain(&mut self, comment: &str) {
        self.comments
            .extend(comment.lines().map(|line| format_smolstr!("# {line}")));
    }

    pub fn explained(mut self, comment: &str) -> Self {
        self.explain(comment);
        self
    }

    pub fn with(mut self, name: &str, code: impl Into<SmolStr>) -> Self {
        self.set(name, code);
        self
    }

    pub fn with_block(mut self, block: Block) -> Self {
        self.body.push(Statement::Block(block));
        self
    }

    pub fn with_blank(mut self) -> Self {
        self.body.push(Statement::Blank);
        self
    }

    /// The last label: the name of a resource, a variable or a module.
    pub fn name(&self) -> &str {
        self.labels.last().map_or("", SmolStr::as_str)
    }

    pub fn arguments(&self) -> impl Iterator<Item = (&str, &str)> {
        self.body.iter().filter_map(|statement| match statement {
            Statement::Argument { name, code } => Some((name.as_str(), code.as_str())),
            _ => None,
        })
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.body.iter().filter_map(|statement| match statement {
            Statement::Block(block) => Some(block),
            _ => None,
        })
    }

    /// The first nested block of this kind.
    pub fn block_mut(&mut self, kind: &str) -> Option<&mut Block> {
        self.body.iter_mut().find_map(|statement| match statement {
            Statement::Block(block) if block.kind == kind => Some(block),
            _ => None,
        })
    }

    pub fn get(&self, wanted: &str) -> Option<&str> {
        self.arguments()
            .find(|&(name, _)| name == wanted)
            .map(|(_, code)| code)
    }

    /// An argument that is a plain string.
    pub fn literal(&self, name: &str) -> Option<String> {
        unquote(self.get(name)?)
    }

    /// The code of the argument at a path such as `network.uuid`, in each block that sets it.
    pub fn codes_at(&self, path: &str) -> Vec<&str> {
        let Some((kind, inner)) = path.split_once(['.']) else {
            return Vec::from_iter(self.get(path));
        };
        let blocks = self.blocks().filter(|block| block.kind == kind);
        blocks.flat_map(|block| block.codes_at(inner)).collect()
    }

    /// Replaces an argument, or adds it after the last one that precedes any nested block.
    pub fn set(&mut self, wanted: &str, value: impl Into<SmolStr>) {
        for statement in &mut self.body {
            if let Statement::Argument { name, code } = statement
                && name == wanted
            {
                *code = value.into();
                return;
            }
        }
        self.body
            .insert(self.end_of_arguments(), Statement::argument(wanted, value));
    }

    /// Where a new argument goes.
    fn end_of_arguments(&self) -> usize {
        let Some(first_block) = self.body.iter().position(Statement::is_block) else {
            return self.body.len();
        };
        let last_argument = self.body[..first_block]
            .iter()
            .rposition(|statement| matches!(statement, Statement::Argument { .. }));
        last_argument.map_or(0, |last| last + 1)
    }

    /// Takes out the argument or the blocks of this name.
    pub fn take(&mut self, wanted: &str) -> Vec<Statement> {
        self.body
            .extract_if(.., |statement| statement.name() == Some(wanted))
            .collect()
    }

    /// Every expression, those of nested blocks too.
    pub fn each_code<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        for statement in &self.body {
            match statement {
                Statement::Argument { code, .. } => visit(code),
                Statement::Block(block) => block.each_code(visit),
                _ => {}
            }
        }
    }

    pub fn each_code_mut(&mut self, visit: &mut impl FnMut(&mut SmolStr)) {
        for statement in &mut self.body {
            match statement {
                Statement::Argument { code, .. } => visit(code),
                Statement::Block(block) => block.each_code_mut(visit),
                _ => {}
            }
        }
    }
}
