"""A real Slurm on loopback, and a sweep whose points can be held up and disturbed on it."""
import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import wait_until

SETTINGS = "MaxArraySize=4"

# Logs its point, waits while hold-POINT exists, and is killed for its CPU time, fills memory or fails if
# kill-POINT, grow-POINT or fail-POINT does.
PROGRAM = r"""
#include <hopsim.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
static int told_to(const char* deed, const char* point) {
  char name[99];
  sprintf(name, "%s-%s", deed, point);
  return access(name, F_OK) == 0;
}
int main(int argc, char** argv) {
  FILE* log = fopen("log", "a");
  fputs(argv[1], log);
  fclose(log);
  while (told_to("hold", argv[1])) syscall(SYS_nanosleep, &(struct timespec){0, 20000000}, NULL);
  if (told_to("kill", argv[1]))
    for (volatile long i = setrlimit(RLIMIT_CPU, &(struct rlimit){0, 0}); i < 1e10; i++) continue;
  for (int i = 0; i < 100000 && told_to("grow", argv[1]); i++) *(volatile char*)malloc(4000) = 1;
  for (int i = 2; i < argc; i++) printf("[%s]", argv[i]);
  double more = 0;
  scanf("%lf", &more);
  hopsim_sleep(atoi(argv[1]) + more);
  return told_to("fail", argv[1]);
}
"""


class Cluster:
    def __init__(self, keeper):
        line = keeper.stdout.readline()
        if not line:
            assert keeper.wait() == 125 and not keeper.stderr.read(), "Slurm did not start"
            pytest.skip("Slurm's daemons need root and namespaces")
        configuration, login_only = line.split()
        self.login_only = Path(login_only)
        self.variables = {"SLURM_CONF": configuration}
        self.entry = [shutil.which("nsenter"), f"--net=/proc/{keeper.pid}/ns/net"]

    @classmethod
    @contextlib.contextmanager
    def started(cls, root):
        command = [root / "scripts/with-real-slurm", "sh", "-c", "echo $SLURM_CONF $LOGIN_ONLY; exec cat"]
        with subprocess.Popen(command, env={**os.environ, "SLURM_SETTINGS": SETTINGS, "LIMIT": "3600"}, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as keeper:
            yield cls(keeper)

    def __call__(self, *command):
        return subprocess.run([*self.entry, *command], env={**os.environ, **self.variables}, check=True, text=True,
                              stdout=subprocess.PIPE, timeout=120).stdout

    def queue(self):
        """The state of each task that has not ended, by its id."""
        return dict(line.split() for line in self("squeue", "--noheader", "--array", "--format=%i %T").splitlines())


class Sweep:
    """Of the points 1 to `points`. The program lies in `sources`, so that it is built once for all tests."""

    def __init__(self, hopsim, cluster, sources):
        self.hopsim, self.cluster, self.program = hopsim, cluster, sources / "point.c"
        if not self.program.exists():
            self.program.write_text(PROGRAM)
        self.points, self.arguments, self.processes = 4, [], []
        self.variables = {"PATH": f"{hopsim.folder}/bin:{os.environ['PATH']}", **cluster.variables}

    def path(self, name):
        return self.hopsim.folder / name

    def command(self, *options):
        return ["sweep", "--compute", "declared", "--var", f"i=1..{self.points}", "--csv", "out.csv", *options,
                str(self.program), "{i}", *self.arguments]

    def take_results(self):
        results = {path.name: path.read_bytes() for path in self.hopsim.folder.glob("out*")}
        for name in results:
            self.path(name).unlink()
        return results

    def locally(self, *options, status=0):
        self.hopsim(*self.command(*options), stdin="0.5", status=status)
        self.path("log").unlink()
        return self.take_results()

    def start(self, *options):
        self.path("input").write_text("0.5")
        self.said = self.path(f"said-{len(self.processes)}")
        with self.path("input").open() as given, self.said.open("w") as said:
            self.processes.append(subprocess.Popen(
                ["env", "--default-signal", *self.cluster.entry, self.hopsim.executable,
                 *self.command("--slurm", *options)],
                cwd=self.hopsim.folder, env={**self.hopsim.environment, **self.variables}, stdin=given,
                stdout=subprocess.DEVNULL, stderr=said))
        return self.processes[-1]

    def wait(self, status=0):
        assert self.processes[-1].wait(timeout=120) == status, self.said.read_text()
        return self.said.read_text()

    def run(self, *options, status=0):
        self.start(*options)
        return self.wait(status)

    def wait_for_words(self, words):
        wait_until(lambda: self.processes[-1].poll() is not None or words in self.said.read_text())
        assert words in self.said.read_text()

    def ran(self):
        return "".join(sorted(self.path("log").read_text())) if self.path("log").exists() else ""

    def hold(self, *options):
        """Starts two tasks, and returns the job once they have done points 1 and 2 and are held in 3 and 4."""
        self.path("hold-3").touch()
        self.path("hold-4").touch()
        process = self.start("--array-size", "2", *options)
        wait_until(lambda: self.ran() == "1234" or process.poll() is not None)
        assert process.poll() is None, self.said.read_text()
        return min(self.cluster.queue()).split("_")[0]

    def release(self):
        for path in self.hopsim.folder.glob("hold-*"):
            path.unlink()

    def wrap(self, command, script):
        """Puts a shell script before a command on the PATH. $real is the command itself."""
        self.hopsim.write(f"bin/{command}", f"#!/bin/sh\nreal={shutil.which(command)}\n{script}\n")
        self.path(f"bin/{command}").chmod(0o755)

    def end(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.release()
        self.cluster("scancel", "--user=root")
        wait_until(lambda: not self.cluster.queue())
