// Builds crates/grundy-wasm into src/wasm, which the worker imports.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { URL, fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const root = fileURLToPath(new URL("../..", import.meta.url));

function stop(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(1);
}

function run(program, words, stdout = "inherit") {
  try {
    return execFileSync(program, words, { cwd: root, encoding: "utf8", stdio: ["ignore", stdout, "inherit"] });
  } catch (error) {
    return stop(
      error.code === "ENOENT" ? `${program} was not found: install Rust, from https://rustup.rs` : error.message,
    );
  }
}

if (!existsSync(run("rustc", ["--print", "target-libdir", "--target", TARGET], "pipe").trim())) {
  stop(`this Rust cannot build for the browser. Add the target with

    rustup target add ${TARGET}

or, without rustup, put conda-forge's packages rust and rust-std-${TARGET} on the PATH.`);
}
const { target_directory: built } = JSON.parse(run("cargo", ["metadata", "--format-version=1", "--no-deps"], "pipe"));
run("cargo", ["build", "--locked", "-p", "grundy-wasm", "--target", TARGET, "--profile", "web"]);
const module = join(built, TARGET, "web", "grundy_wasm.wasm");
run("cargo", ["run", "--locked", "-p", "grundy-bindgen", "--", module, join(root, "web", "src", "wasm")]);
