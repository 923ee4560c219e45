use serde_json::json;

use super::action::YamlEdit::{Append, Remove, RenameKey, Set, SetFirst};
use super::action::{Edit, YamlEdit};
use super::apply::apply;
use super::meaning::{change, plain};
use super::tree::{Tree, children};
use crate::diagnostic::Diagnostics;
use crate::yaml::write::tests::{any_text, any_value};
use crate::yaml::{Node, Value, parse};

fn edits(list: &[(&str, YamlEdit)]) -> Vec<Edit> {
    list.iter()
        .map(|(path, action)| Edit::new(&path.split('.').collect::<Vec<_>>(), action.clone()))
        .collect()
}

#[track_caller]
fn check_all(before: &str, list: &[(&str, YamlEdit)], after: &str) {
    for end in ["\n", "\r\n"] {
        let edited = apply(&before.replace('\n', end), 0, &edits(list));
        assert_eq!(
            edited.map_err(|refusal| refusal.message),
            Ok(after.replace('\n', end))
        );
    }
}

#[track_caller]
fn check(before: &str, path: &str, action: YamlEdit, after: &str) {
    check_all(before, &[(path, action)], after);
}

#[test]
fn a_map_gains_several_keys_in_their_order() {
    let x = || Set(json!("x"));
    check_all(
        "a:\n  b: 1\n\n  c: 2\nw: 1\nx: 2\ny: 3\nz: 4\n",
        &[("a.f", x()), ("a.d.g", x()), ("a.d.h", x()), ("a.e", x())],
        "a:\n  b: 1\n\n  c: 2\n\n  f: x\n\n  d: {g: x, h: x}\n\n  e: x\nw: 1\nx: 2\ny: 3\nz: 4\n",
    );
}

#[test]
fn sets_values() {
    let x = || Set(json!("x"));
    check("a:   'old'  # why\n", "a", x(), "a:   'x'  # why\n");
    check(
        "a:   old  # why\n",
        "a",
        Set(json!("no")),
        "a:   \"no\"  # why\n",
    );
    check("a: {b: \"1\"}\n", "a.b", x(), "a: {b: \"x\"}\n");
    check(
        "a:  # why\nz: 1\n",
        "a.b.c",
        x(),
        "a:  # why\n  b: {c: x}\nz: 1\n",
    );
    check("a: {}\n", "a.b.c", x(), "a:\n  b: {c: x}\n");
    check("a: {b, c: }\n", "a.b", x(), "a: {b: x, c: }\n");
    check("a: { b: 1 }\n", "a.c", x(), "a: { b: 1, c: x }\n");
    check(
        "a: | # why\n  'one\n  two\nz: 1\n",
        "a",
        x(),
        "a: x # why\nz: 1\n",
    );
    check(
        "a:\n    b: 1\n\nz: 1",
        "a.c.d.e",
        x(),
        "a:\n    b: 1\n    c:\n        d: {e: x}\n\nz: 1",
    );
    check(
        "a:\n  b: 1\n\n  c: 2\n",
        "a.d",
        x(),
        "a:\n  b: 1\n\n  c: 2\n\n  d: x\n",
    );
    check("# only this\n", "a", x(), "# only this\na: x\n");
    check(
        "a:\n  # on b\n  b: 1\n",
        "a.in",
        SetFirst(json!("x")),
        "a:\n  in: x\n  # on b\n  b: 1\n",
    );
    check(
        "a: {b: 1}\n",
        "a.in",
        SetFirst(json!("x")),
        "a: {in: x, b: 1}\n",
    );
}

#[test]
fn appends_in_the_style_of_the_list() {
    for (before, after) in [
        ("a: []\n", "a: [x]\n"),
        ("a: b # why\n", "a: [b, x] # why\n"),
        ("a: ['b'] # why\n", "a: ['b', 'x'] # why\n"),
        ("a:\n- b # why\n\nz: 1\n", "a:\n- b # why\n- x\n\nz: 1\n"),
        (
            "a: [\n  b, # one\n  c # two\n]\n",
            "a: [\n  b, # one\n  c, # two\n  x\n]\n",
        ),
        ("a: [\n  b, # one\n]\n", "a: [\n  b, # one\n  x,\n]\n"),
        ("a: [b,\n    c]\n", "a: [b,\n    c,\n    x]\n"),
    ] {
        check(before, "a", Append(json!("x")), after);
    }
}

#[test]
fn removes_an_entry_with_what_is_said_of_it() {
    for (before, path, after) in [
        ("a: [b, c] # why\n", "a.0", "a: [c] # why\n"),
        ("a: [b, c] # why\n", "a.1", "a: [b] # why\n"),
        (
            "a: [\n  b, # one\n  c, # two\n]\n",
            "a.0",
            "a: [\n  c, # two\n]\n",
        ),
        ("a: # why\n  - b\nz: 1\n", "a.0", "a: [] # why\nz: 1\n"),
        ("a:\n  - b\n  # on c\n  - c\n", "a.1", "a:\n  - b\n"),
        (
            "a:\n  - b\n  # - old\n  - c\n",
            "a.1",
            "a:\n  - b\n  # - old\n",
        ),
        (
            "a:\n  # on both\n  - b\n  - c\n",
            "a.0",
            "a:\n  # on both\n  - c\n",
        ),
        (
            "a: 1\n\nb: 2\n\n# on c\nc: 3\n",
            "b",
            "a: 1\n\n# on c\nc: 3\n",
        ),
        ("a:\n  - b: 1\n    c: 2\n", "a.0.b", "a:\n  - c: 2\n"),
        ("a: 1\nb: 2", "b", "a: 1"),
    ] {
        check(before, path, Remove, after);
    }
}

#[test]
fn paths_name_the_text_as_it_was() {
    let list = [
        ("a", RenameKey("z".into())),
        ("a.l.0", Remove),
        ("a.l.2", Remove),
        ("a.was", Set(json!("a"))),
    ];
    check_all("'a': {l: [é, 2, 3]}\n", &list, "'z': {l: [2], was: a}\n");
}

#[test]
fn edits_the_anchor_when_all_its_users_change() {
    let before = "x-vm: &vm {key: old}\na: *vm\nb: {<<: *vm}\n";
    check_all(
        before,
        &[("a.key", Set(json!("new"))), ("b.key", Set(json!("new")))],
        &before.replace("old", "new"),
    );
    let before = "x-l: &l [1]\na: *l\n";
    check(before, "a", Append(json!(2)), "x-l: &l [1, 2]\na: *l\n");
}

#[test]
fn leaves_the_other_users_of_an_anchor_alone() {
    check(
        "a: &l [1]\nb: *l\n",
        "b",
        Append(json!(2)),
        "a: &l [1]\nb: [1, 2]\n",
    );
    check(
        "a: &m {k: 1}\nb: *m\n",
        "b.k",
        Set(json!(2)),
        "a: &m {k: 1}\nb: {<<: *m, k: 2}\n",
    );
    check(
        "a: &m {k: [1]}\nb:\n  <<: *m\n",
        "b.k.0",
        Remove,
        "a: &m {k: [1]}\nb:\n  <<: *m\n  k: []\n",
    );
}

#[test]
fn refuses_what_would_change_something_else() {
    for (text, edit, help) in [
        (
            "a: &l [1]\nb: *l\n",
            ("a", Append(json!(2))),
            "add `2` to it by hand",
        ),
        (
            "a: &m {k: 1}\nb: {<<: *m}\n",
            ("b.k", Remove),
            "remove it by hand",
        ),
        ("a: &m {k: 1}\nb: *m\n", ("a", Remove), "remove it by hand"),
    ] {
        let refusal = apply(text, 0, &edits(&[edit])).unwrap_err();
        assert_eq!(refusal.code, crate::diagnostic::Code::EditByHand);
        assert!(refusal.help[0].starts_with(help), "{refusal:?}");
    }
}

const LAYOUTS: &str = "\
# héading

one:   # keep
    list: &l
    - &a a   # keep
    - {b: 1, c: [2, '3']}

    - d: 1
      e:
    -   - f
        - \"g\"
    empty:
    text: |
      #!/bin/sh
      true
    folded: >- # keep
      some words
two: {a: [], b: {}, 漢: &m {d: [&e 'e', f]}}   # keep

three: [   # keep
    a,   # keep
    {b: 1,
     c: 2},
    d, e
  ]
four: &f # keep
    - only: 1
";

fn paths<'a>(node: &'a Node, path: &[String], found: &mut Vec<(Vec<String>, &'a Node)>) {
    for child in children(node) {
        let (step, child) = (child.step(node), child.node);
        let path = [path, &[step]].concat();
        paths(child, &path, found);
        found.push((path, child));
    }
}

#[test]
fn random_edits_are_made_and_keep_the_rest() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = if seed % 2 == 0 {
            LAYOUTS.to_owned()
        } else {
            LAYOUTS.replace('\n', "\r\n")
        };
        for _ in 0..6 {
            let root = parse(&text, 0, &mut Diagnostics::default()).unwrap();
            let mut found = Vec::new();
            paths(&root, &[], &mut found);
            let Some((mut path, node)) = random.choice(found) else {
                break;
            };
            let (value, name) = (any_value(&mut random, 2), any_text(&mut random) + "new");
            let is_key = path.last().unwrap().parse::<usize>().is_err();
            let action = match (random.usize(..5), &node.value) {
                (0, _) => Remove,
                (1, _) if is_key && !text.contains("new") => RenameKey(name),
                (2.., Value::List(_)) => Append(value),
                (2.., Value::Map(_)) if !node.has(&name) => {
                    path.push(name);
                    if random.bool() {
                        Set(value)
                    } else {
                        SetFirst(value)
                    }
                }
                _ => Set(value),
            };
            let only_adds = !matches!(action, Remove)
                && Tree::new(root.clone()).follow(&path).len() < path.len()
                || matches!(action, Append(_) | RenameKey(_));
            let edit = Edit { path, action };
            let edited = apply(&text, 0, std::slice::from_ref(&edit))
                .unwrap_or_else(|_| panic!("seed {seed}: {edit:?}\n{text}"));

            let mut intended = plain(&root);
            change(&mut intended, &edit.path, &edit.action).unwrap();
            let context = format!("seed {seed}: {edit:?}\n{text}\n{edited}");
            assert_eq!(
                serde_yaml::from_str(&edited).ok(),
                Some(intended),
                "{context}"
            );
            assert!(edited.starts_with("# héading"), "{context}");
            assert!(
                seed % 2 == 0 || !edited.replace("\r\n", "").contains('\n'),
                "{context}"
            );
            if only_adds {
                assert_eq!(
                    edited.matches("# keep").count(),
                    text.matches("# keep").count(),
                    "{context}"
                );
                let changed = text
                    .lines()
                    .filter(|line| !edited.lines().any(|kept| kept == *line));
                assert!(changed.count() <= 1, "{context}");
            }
            text = edited;
        }
    }
}
