#!/usr/bin/env bash
# The Python tests on the wheel for Windows x86-64, under Wine. `make test-windows` runs this; its arguments go to pytest.
platform=windows
source "$(dirname "$0")/common.sh"

version=3.13 # on earlier ones, Dask waits for ever for a clock as coarse as that of Windows
prefix="$cache/windows"
mingw=x86_64-w64-mingw32
lld="$cache/rust/lib/rustlib/x86_64-unknown-linux-gnu/bin/rust-lld"

# The preloader reserves the addresses that Windows fixes. Without it, a process now and then fails to start.
debian_packages wine wine64 wine64-preloader gcc-mingw-w64-x86-64-win32 mingw-w64-tools
cross_rust
conda_packages "$prefix" --platform win-64 "python=$version" m2w64-gcc
rm -rf "${prefix:?}/lib" # packages for any platform land there, and Windows cannot tell it from Lib
cp "$prefix"/Library/mingw-w64/bin/{gcc,cc}.exe
# pip judges by the host which packages are "for Windows only", so it must be told of colorama and tzdata.
test_tools "$prefix/Lib/site-packages" --python-version "$version" --platform win_amd64 colorama tzdata pip
conda_packages "$prefix-3.8" --platform win-64 python=3.8 # which an exported checker must run on
rm -rf "${prefix:?}-3.8/lib"
export TILEWRIGHT_OLD_PYTHON="Z:$prefix-3.8/python.exe"
# Two calls that crash Wine 8. Without them, `platform` and `shutil` take their older ways.
rm -f "$prefix/DLLs/_wmi.pyd"
echo "import _winapi; vars(_winapi).pop('CopyFile2', None)" >"$prefix/Lib/site-packages/wine.pth"

# The target is the one that is published, but Microsoft's libraries for linking it come under a licence and from no
# package. They are mostly lists of what DLLs export: MinGW has those, or they are read off the DLLs that Python brings.
# They go where maturin's cargo-xwin keeps Microsoft's, whose file DONE names the processors that are provided for.
export XWIN_CACHE_DIR="$cache/windows-linking" XWIN_ARCH=x86_64
libraries="$XWIN_CACHE_DIR/xwin/crt/lib/x86_64"
mkdir -p "$libraries"
for name in kernel32 ntdll userenv ws2_32 dbghelp; do
    ln -sf "/usr/$mingw/lib/lib$name.a" "$libraries/$name.lib"
done
for name in ucrtbase vcruntime140; do
    gendef - "$prefix/$name.dll" >"$work/$name.def" 2>/dev/null
    "$lld" -flavor link /machine:x64 /def:"$work/$name.def" /out:"$libraries/$name.lib"
done
$mingw-gcc -O2 -c platforms/windows/startup.c -o "$work/startup.o"
$mingw-ar rcs "$libraries/msvcrt.lib" "$work/startup.o"
$mingw-ar rcs "$libraries/legacy_stdio_definitions.lib" # named by the libc crate, and never used
echo x86_64 >"$XWIN_CACHE_DIR/xwin/DONE"
cross_build x86_64-pc-windows-msvc -- -C link-args="vcruntime140.lib ucrtbase.lib $($mingw-gcc -print-libgcc-file-name)"

export WINEPREFIX="$cache/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
# Microsoft's own C runtime, which comes with this Python, in place of Wine's. No .NET, no browser, no crash dialog.
export WINEDLLOVERRIDES="ucrtbase,vcruntime140,vcruntime140_1=n,b;mscoree,mshtml,winedbg.exe=d"
export WINEPATH="Z:$prefix;Z:$prefix/Library/bin;Z:$prefix/Library/mingw-w64/bin"
export CC=cc
once "$WINEPREFIX/.created" wine winecfg -v win10
$mingw-gcc -O2 -shared platforms/windows/bcryptprimitives.c -o "$prefix/bcryptprimitives.dll"

# Python cannot use a Unix file or pipe as its standard stream under Wine, unless both outputs are pipes.
python_in_wine() {
    wine "$prefix/python.exe" "$@" </dev/null 2>&1 | cat
}
run_tests python_in_wine "$@"
