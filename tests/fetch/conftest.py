import logging
import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from collegia.cli.main import main
from collegia.fetch import client
from collegia.fetch.services import ISTEX, NIPS, OPENALEX
from tests.fetch.loopback import run_server


@pytest.fixture(autouse=True)
def restrict_to_loopback(monkeypatch):
    """No test may fall back on a real service, a proxy or the user's keys."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for service in (ISTEX, OPENALEX, NIPS):
        monkeypatch.setenv(service.url_variable, "none")
        monkeypatch.delenv(service.key_variable, raising=False)


@pytest.fixture
def start_server():
    with ExitStack() as servers:
        yield lambda service: servers.enter_context(run_server(service))


@pytest.fixture(autouse=True)
def delays(monkeypatch):
    """Replace `time.sleep` in the client, and record the requested delays."""
    requested_delays = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=requested_delays.append))
    return requested_delays


@pytest.fixture
def fetch(capsys, monkeypatch):
    """Run `collegia fetch`, check its exit status, and return its stdout and stderr."""
    monkeypatch.setattr(logging.getLogger("collegia"), "handlers", [])

    def run_fetch(*arguments, status=0):
        exit_status = main(["fetch", *map(str, arguments)])
        output = "".join(capsys.readouterr())
        assert exit_status == status, output
        return output

    return run_fetch
