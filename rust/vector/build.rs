// Cargo packages no crate whose build script lies outside it, and the sdist is made of packaged crates.
include!("../control/build.rs");
