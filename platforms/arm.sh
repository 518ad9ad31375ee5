#!/usr/bin/env bash
# The Python tests on the wheel for Linux on ARM, under QEMU. `make test-arm` runs this; its arguments go to pytest.
platform=arm
source "$(dirname "$0")/common.sh"

version=3.13
prefix="$cache/arm"
python="$prefix/bin/python"

debian_packages qemu-user libc6-arm64-cross
cross_rust
old_python
CONDA_OVERRIDE_GLIBC=2.28 conda_packages "$prefix" --platform linux-aarch64 "python=$version" pip
test_tools "$prefix/lib/python$version/site-packages" --python-version "$version" \
    --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64

# The kernel cannot start an ARM program. Told that this script is its name, Python starts its children through it too.
# QEMU's default processor signs pointers, which is slow to emulate.
ln -sf python "$prefix/bin/python3"
rm "$python" # at first a link to the real program
cat >"$python" <<END
#!/bin/sh
exec $(command -v qemu-aarch64) -cpu cortex-a72 -L /usr/aarch64-linux-gnu -0 "$python" "$prefix/bin/python$version" "\$@"
END
chmod +x "$python"

# The Makefile says why it names the unwinder.
cross_build aarch64-unknown-linux-gnu --zig --compatibility manylinux2014 -- -C link-arg="$prefix/lib/libgcc_s.so.1"
# The C programs that the tests compile are the host's: a program under QEMU starts them like any other.
run_tests "$python" "$@"
