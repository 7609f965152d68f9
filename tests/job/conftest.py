import pytest

from tablemill import storage
from tablemill.storage import gcs, web
from tests.job import stand_ins
from tests.job.helpers import SAMPLES, run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(scope="session")
def samples_run(tmp_path_factory):
    output = tmp_path_factory.mktemp("samples") / "out"
    run(SAMPLES, "--workers", 2, "--runner=DirectRunner", output=output)
    return output


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(web, "RETRY_PAUSES", (0, 0, 0))
    with stand_ins.web_site() as server:
        yield server


@pytest.fixture
def cloud(monkeypatch):
    with stand_ins.cloud_storage() as server:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", server.url)
        monkeypatch.setattr(gcs, "RETRY", gcs.RETRY.with_delay(0.001, 0.01).with_timeout(1))
        storage._for_scheme.cache_clear()
        yield server
    storage._for_scheme.cache_clear()
