from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def demo_run(cli, tmp_path_factory):
    """What `twinmine demo` printed, and the folder that it left."""
    place = tmp_path_factory.mktemp("demo")
    return SimpleNamespace(story=cli("demo", cwd=place).stdout, folder=place / "twinmine-demo")
