"""Peers on the two real SDKs."""

import sysconfig

from tests.sdks import NEW_PYTHON, ROOT, old_python


def command(sdk, module, *arguments):
    """Run a module under the "old" or the "new" SDK. The product's libraries come last, from this environment."""
    paths = [str(ROOT), sysconfig.get_path("platlib")]
    start = f"import runpy, sys; sys.path += {paths!r}; runpy.run_module({module!r}, run_name='__main__')"
    return [old_python() if sdk == "old" else NEW_PYTHON, "-c", start, *arguments]
