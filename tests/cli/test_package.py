"""The Debian package, unpacked."""
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import BUILD, ROOT

pytestmark = pytest.mark.not_sanitized("a build with sanitizers is not for packaging")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder():
    """Holds hopsim.deb and its usr/. Unlike pytest's folders, it is open to other users."""
    with tempfile.TemporaryDirectory() as name:
        call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", name)
        package, = Path(name).glob("hopsim_*.deb")
        call("dpkg-deb", "--extract", package.rename(f"{name}/hopsim.deb"), name)
        os.chmod(name, 0o755)
        yield Path(name)


def files_in(folder):
    return [path for path in (folder / "usr").rglob("*") if not path.is_dir()]


def test_contents(folder):
    names = {str(path.relative_to(folder / "usr")) for path in files_in(folder)}
    assert names >= {"bin/hopsim", "share/man/man1/hopsim-fc.1.gz", "share/bash-completion/completions/hopsim",
                     "share/zsh/vendor-completions/_hopsim", "share/fish/vendor_completions.d/hopsim.fish",
                     "lib/pkgconfig/hopsim.pc", "lib/cmake/hopsim/hopsim-config.cmake"}
    assert all("hopsim" in name for name in names), "it could clash with a file of another package"
    for line in call("dpkg-deb", "--contents", folder / "hopsim.deb").splitlines():
        assert re.match(r"([-d]rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root ", line)
    for path in files_in(folder):
        assert not any(f"{tree}/".encode() in path.read_bytes() for tree in (ROOT, BUILD)), path

    notices = (folder / "usr/share/doc/hopsim/copyright").read_text()
    assert all(name in notices for name in ("Mike Bostock", "node-d3-geo", "Henry Schreiner", "Niels Lohmann"))

    depends = call("dpkg-deb", "--field", folder / "hopsim.deb", "Depends").strip().split(", ")
    major = call("gcc", "-dumpversion").strip()
    version = call("dpkg-query", "--show", "--showformat=${Version}", f"gcc-{major}")
    assert {f"{name}-{major} (= {version})" for name in ("gcc", "g++", "gfortran")} <= set(depends)
    for library in "libsimgrid", "libmuparser", "libyaml-cpp", "libcgraph":
        assert any(each.startswith(library) for each in depends)
    assert not any(re.search("mpi|pvm", each) for each in depends)


def test_somebody_who_is_not_root_does_the_main_job(folder):
    project = shutil.copytree(ROOT / "tests/package", folder / "project")
    call("chmod", "-R", "a+rX", project)
    home = folder / "home"
    home.mkdir()
    home.chmod(0o777)
    user = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
    output = call(project / "main-job", folder / "usr", cwd=home, env={"HOME": home, "PATH": "/usr/bin"}, **user)
    assert output.endswith("ok: cat deadlock.txt\n")
