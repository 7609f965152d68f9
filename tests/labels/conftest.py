import pytest
from click.testing import CliRunner

from tablemill.cli import main


@pytest.fixture(scope="session")
def command():
    """Runs `tablemill`, and gives what it printed."""

    def run(*arguments, exit_code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    return run
