"""Runs the hopsim command as a user would, each test in a folder of its own."""
import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HOPSIM_BUILD", ROOT / "build")).resolve()
SANITIZED = "HOPSIM_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def pytest_configure(config):
    config.addinivalue_line("markers", "not_sanitized(reason): cannot run in a build with sanitizers")


def pytest_runtest_setup(item):
    if SANITIZED and (mark := item.get_closest_marker("not_sanitized")):
        pytest.skip(*mark.args)


@pytest.fixture(scope="session")
def report_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sanitizers")
    for variable in "ASAN_OPTIONS", "UBSAN_OPTIONS":
        os.environ[variable] = f"log_path={folder}/report"
    return folder


@pytest.fixture(autouse=SANITIZED)
def no_sanitizer_report(report_folder):
    """Reports go to files, since a test may expect a failure, and hopsim outlives its child processes."""
    yield
    reports = ""
    for file in report_folder.iterdir():
        reports += file.read_text(errors="replace")
        file.unlink()
    if re.search("ERROR|SUMMARY|CHECK failed|fatal error", reports):
        pytest.fail(reports, pytrace=False)


class Hopsim:
    root = ROOT
    build = BUILD
    executable = BUILD / "bin" / "hopsim"

    def __init__(self, folder, cache):
        self.folder = folder
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}

    def __call__(self, *arguments, status=0, stdin=""):
        """Runs hopsim and checks its exit code, unless `status` is None."""
        done = subprocess.run(
            [self.executable, *map(str, arguments)], cwd=self.folder, env=self.environment, input=stdin,
            capture_output=True, text=True, errors="replace", timeout=120, start_new_session=True)
        assert status in (done.returncode, None), done.stdout + done.stderr
        return done

    def run(self, *arguments, **options):
        """`hopsim run`, with the JSON result as the attribute `result`."""
        done = self("run", "--json", "result.json", *arguments, **options)
        done.result = json.loads((self.folder / "result.json").read_text())
        return done

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name


@pytest.fixture
def hopsim(tmp_path, tmp_path_factory):
    return Hopsim(tmp_path, tmp_path_factory.getbasetemp() / "cache")
