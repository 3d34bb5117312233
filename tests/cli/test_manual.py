"""The manual pages, as man shows them."""
import os
import re
import subprocess


def test_every_command_has_a_page_with_its_options(hopsim):
    def page(name):
        done = subprocess.run(["man", "--warnings=w", "-M", hopsim.build / "share/man", name], text=True, check=True,
                              capture_output=True, env={**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"})
        assert done.stderr == ""
        assert (hopsim.root / re.search(r"share/doc/hopsim/(\S+),", done.stdout)[1]).is_file()
        return " ".join(done.stdout.split())

    overview = page("hopsim")
    commands = re.findall(r"^  (\S+)", hopsim("--help").stdout, re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        assert f"hopsim-{command}(1)" in overview
        text = page(f"hopsim-{command}")
        if command in ("cc", "c++", "fc"):
            assert f"hopsim-{command} [OPTIONS] FILE" in text
            continue
        options = re.findall(r"^  (-\S+)", hopsim(command, "--help").stdout, re.MULTILINE)
        assert options and all(option.replace(",", ", ").strip() in text for option in options)
    assert "--until TIME Stop at this simulated time, such as 2ms" in page("hopsim-run")
    assert "--report" not in page("hopsim-check")
