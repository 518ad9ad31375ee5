"""`make test-free-threaded` shows nothing if some import turns the GIL back on."""

import subprocess
import sys
import sysconfig

import pytest


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_importing_leaves_the_gil_off():
    script = "import sys; from tilewright import _native, boards, jigsaw; print(sys._is_gil_enabled())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
