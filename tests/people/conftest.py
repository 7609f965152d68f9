import io
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablemill import LabelModel
from tablemill.cli import main
from tablemill.core.reading import ReadOptions
from tablemill.engine import Engine
from tablemill.server.app import create_app
from tablemill.server.examples import Examples
from tablemill.server.state import State
from tablemill.workers.child import Child

ROOT = Path(__file__).parents[2]


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """A working folder that holds the sample documents."""
    shutil.copytree(ROOT / "samples" / "documents", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(samples):
    return lambda *arguments, **options: CliRunner().invoke(
        main, arguments, catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def child():
    with closing(Child()) as child:
        yield child


@pytest.fixture(scope="session")
def read(child):
    """A document's bytes as the commands read them, without starting a process each time."""
    engine = Engine(LabelModel(), ReadOptions(keep_rejected=True), child)
    return lambda data, name="document": next(engine.extract_file(io.BytesIO(data), name))


@pytest.fixture
def client(child, samples):
    return create_app(State(child, Examples(Path("marked")), max_upload=2**20)).test_client()
