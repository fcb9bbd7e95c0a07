//! Imports point only downwards, and no files import each other. Cargo sees to that between the crates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The folders of each crate, from the bottom up.
const LAYERS: [(&str, &str); 7] = [
    ("grundy-core", "base lang eval analysis law"),
    ("grundy-automata", "table minimise machine project logic linear atoms witness paths learn"),
    ("grundy-boards", "mask digraph colouring isomorphism forest recognise search board"),
    (
        "grundy-compiler",
        "op function layout program write run quotients symmetry cells moves list_moves recall law",
    ),
    ("grundy-kernels", "shape search table quotient"),
    (
        "grundy",
        "encoding outcome game checkpoint graph proof pattern discover schedule solve count ask export plot report",
    ),
    (
        "grundy-cli",
        "progress failure output watcher output_file checkpoint_arg limits graph_file game_arg sum_args table_args commands",
    ),
];

/// The path of a module in its crate.
type Module = Vec<String>;

/// The source of each module of a crate, without comments and tests.
fn modules(folder: &Path, parent: &Module, found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = [parent.clone(), vec![name.to_owned()]].concat();
        if name.ends_with("tests") || ["testing", "soundness"].contains(&name) {
        } else if path.is_dir() {
            modules(&path, &own, found);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code =
                code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            found.insert(if ["mod", "lib", "main"].contains(&name) { parent.clone() } else { own }, code);
        }
    }
}

/// The paths of the tree at the start of `text`, such as `a::{b, c::D}`, and what follows it.
fn tree(text: &str) -> (Vec<Vec<&str>>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (more, after) = tree(rest);
            paths.extend(more);
            rest = after.trim_start_matches(|c| c != ',' && c != '}').trim_start_matches(',');
        }
        return (paths, &rest.trim_start()[1..]);
    }
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), tree);
    (tails.into_iter().map(|tail| [vec![name], tail].concat()).collect(), rest)
}

/// The module that defines what `path` names, seen from `from`. `None` if that is in another crate.
fn resolve(modules: &BTreeMap<Module, String>, from: &Module, path: &[&str]) -> Option<Module> {
    let Some((&name, rest)) = path.split_first() else { return Some(from.clone()) };
    let child = [from.clone(), vec![name.to_owned()]].concat();
    match name {
        "crate" => return resolve(modules, &Vec::new(), rest),
        "super" => return resolve(modules, &from[..from.len() - 1].to_vec(), rest),
        "self" => return resolve(modules, from, rest),
        _ if modules.contains_key(&child) => return resolve(modules, &child, rest),
        _ => {}
    }
    let mut imports = modules[from].split("use ").skip(1).flat_map(|statement| tree(statement).0);
    match imports.find(|import| import.len() > 1 && import.last() == Some(&name)) {
        Some(import) => {
            let first = [from.clone(), vec![import[0].to_owned()]].concat();
            let is_own = ["crate", "super", "self"].contains(&import[0]) || modules.contains_key(&first);
            is_own.then(|| resolve(modules, from, &[&import[..], rest].concat())).flatten()
        }
        None => Some(from.clone()),
    }
}

/// What each module imports. A module owns those inside it, so that is no import.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeMap<&Module, BTreeSet<Module>> {
    let of = |(module, code): (_, &String)| {
        let starts = ["crate::", "super::"].into_iter().flat_map(|root| code.match_indices(root));
        let paths =
            starts.filter(|(at, _)| !code[..*at].ends_with("::")).flat_map(|(at, _)| tree(&code[at..]).0);
        let targets = paths.filter_map(|path| resolve(modules, module, &path));
        (module, targets.filter(|target| !target.starts_with(module)).collect())
    };
    modules.iter().map(of).collect()
}

fn faults(modules: &BTreeMap<Module, String>, layers: &str) -> Vec<String> {
    let (imports, mut faults) = (imports(modules), Vec::new());
    let height = |module: &Module| {
        let folder = module.first()?;
        Some(
            layers
                .split(' ')
                .position(|layer| layer == folder)
                .unwrap_or_else(|| panic!("`{folder}` has no layer")),
        )
    };
    for (&module, targets) in &imports {
        for target in targets {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![target]);
            while let Some(next) = pending.pop() {
                pending.extend(imports[next].iter().filter(|&further| reached.insert(further)));
            }
            let (from, to) = (module.join("::"), target.join("::"));
            if height(target) > height(module) {
                faults.push(format!("{from} imports {to}, which is above it"));
            } else if reached.contains(module) {
                faults.push(format!("{from} imports {to}, which leads back to it"));
            }
        }
    }
    faults
}

#[test]
fn imports_point_downwards_and_never_round() {
    let mut all = Vec::new();
    for (name, layers) in LAYERS {
        let mut found = BTreeMap::new();
        modules(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src"),
            &Vec::new(),
            &mut found,
        );
        all.extend(faults(&found, layers).into_iter().map(|fault| format!("{name}: {fault}")));
    }
    assert!(all.is_empty(), "\n{}", all.join("\n"));
}

#[test]
fn an_import_that_points_upwards_or_round_is_found() {
    let sources = [
        ("", "pub use high::{Other, Thing};"),
        ("low", "use crate::{Thing, low::one};"),
        ("low one", "use super::two::{self, Two};"),
        ("low two", "fn f() { crate::low::one::g() }"),
        ("high", ""),
    ];
    let modules =
        sources.map(|(path, code)| (path.split_whitespace().map(str::to_owned).collect(), code.to_owned()));
    let expected = [
        "low imports high, which is above it",
        "low::one imports low::two, which leads back to it",
        "low::two imports low::one, which leads back to it",
    ];
    assert_eq!(faults(&modules.into(), "low high"), expected);
}
