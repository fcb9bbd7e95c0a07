//! Walks over expressions recurse as deep as the language nests, which is more than the linker's default stack.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 16 << 20);
    }
}
