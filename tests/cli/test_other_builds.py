"""hopsim in other people's builds: through pkg-config, find_package and as a subproject."""
import json
import shlex
import subprocess

import pytest


@pytest.fixture
def call(hopsim):
    def run(*command, status=0):
        done = subprocess.run(list(map(str, command)), cwd=hopsim.folder, env=hopsim.environment,
                              capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr
    return run


@pytest.fixture
def prefix(hopsim, call):
    call("cmake", "--install", hopsim.build, "--prefix", hopsim.folder / "first")
    return (hopsim.folder / "first").rename(hopsim.folder / "moved here")


def test_pkg_config(hopsim, call, prefix):
    hopsim.environment["PKG_CONFIG_PATH"] = str(prefix / "lib/pkgconfig")
    assert "hopsim " + call("pkg-config", "--modversion", "hopsim") == hopsim("--version").stdout
    options = shlex.split(call("pkg-config", "--cflags", "--libs", "hopsim"))
    call("g++", "-std=c++20", prefix / "share/hopsim/models/library/ring.cpp", "-o", "ring", *options)
    assert call("./ring").startswith("counted 8 hosts\n")


def test_find_package_builds_programs_that_are_counted(hopsim, call, prefix):
    (hopsim.folder / "lib").symlink_to(prefix / "lib")  # as /lib is a link to /usr/lib
    call("cmake", "-G", "Ninja", "-S", hopsim.root / "tests/package", "-B", "out",
         f"-DCMAKE_PREFIX_PATH={hopsim.folder}")
    call("cmake", "--build", "out")
    assert "0 tests failed out of 5" in call("ctest", "--test-dir", "out", "--output-on-failure")


def test_a_subproject_and_its_parent_keep_their_own_settings(hopsim, call):
    hopsim.write("own.cpp", "int main() {}")
    hopsim.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
        project(parent CXX)
        add_compile_options(-pedantic-errors)
        set(CMAKE_CXX_VISIBILITY_PRESET hidden)
        add_subdirectory("{hopsim.root}" hopsim)
        add_executable(own own.cpp)
        file(GENERATE OUTPUT files CONTENT "$<TARGET_FILE:own>\\n$<TARGET_FILE:hopsim::hopsim>")""")

    def configure(*options):
        call("cmake", "-G", "Ninja", "-B", "out", *options)
        files = (hopsim.folder / "out/files").read_text().splitlines()
        assert files == [f"{hopsim.folder}/out/own", f"{hopsim.folder}/out/hopsim/lib/libhopsim.so"]

    configure()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (hopsim.folder / "out/CMakeCache.txt").read_text()
    made = {path.name for path in (hopsim.folder / "out").rglob("*")}
    assert not made & {"tests", "CPackConfig.cmake", "compile_commands.json"}
    commands = {each["output"]: each["command"].split()
                for each in json.loads(call("ninja", "-C", "out", "-t", "compdb"))}
    own = commands["CMakeFiles/own.dir/own.cpp.o"]
    assert own[1:own.index("-MD")] == ["-fvisibility=hidden", "-pedantic-errors"]
    kernel, = (set(words) for name, words in commands.items() if "hopsim_kernel.dir" in name and name.endswith(".o"))
    assert {"-O3", "-DNDEBUG"} <= kernel and not {"-fvisibility=hidden", "-pedantic-errors"} & kernel

    configure("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_DEBUG_POSTFIX=d", "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY_DEBUG=elsewhere")
