// The one switch for processor-specific code: `cfg(x86_kernels)`. Every crate with vector kernels includes this script.

fn main() {
    println!("cargo::rerun-if-changed=../control/build.rs");
    println!("cargo::rustc-check-cfg=cfg(x86_kernels)");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "x86_64") {
        println!("cargo::rustc-cfg=x86_kernels");
    }
}
