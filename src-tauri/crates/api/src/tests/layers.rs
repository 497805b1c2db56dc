//! What a shell may import.

/// The project's own crates that a manifest needs, outside its tests.
fn own_crates(manifest: &str) -> Vec<&str> {
    let is_for_the_build = |section: &&str| {
        section
            .split(']')
            .next()
            .is_some_and(|name| name == "dependencies" || name.ends_with("'.dependencies"))
    };
    let lines = manifest.split("\n[").filter(is_for_the_build).flat_map(str::lines);
    lines.filter_map(|line| line.strip_prefix("fathom-")?.split(['.', ' ']).next()).collect()
}

#[test]
fn no_shell_imports_a_crate_below_api() {
    assert_eq!(own_crates(include_str!("../../../server/Cargo.toml")), ["api"]);
    assert_eq!(own_crates(include_str!("../../../cli/Cargo.toml")), ["api", "server"]);
    assert_eq!(own_crates(include_str!("../../../../../Cargo.toml")), ["api", "cli"]);
}
