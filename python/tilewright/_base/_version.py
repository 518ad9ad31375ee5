"""The version. The workspace's Cargo.toml has it too, and gives it to the wheel."""

VERSION = "0.3.0"
