"""Runs a program under SimGrid's SMPI, with the fastest settings found that still model contention."""
import functools
import math
from pathlib import Path

from measure import Word, cost_of

SETTINGS = ["network/model:CM02", "network/crosstraffic:0", "smpi/simulate-computation:no",
            "smpi/privatization:no", "contexts/stack-size:128", "contexts/guard-size:0"]

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">{}</platform>
"""
CLUSTER = '<cluster id="c" prefix="n" suffix="" radical="0-{}" speed="1Gf" bw="1GBps" lat="1us" {}/>'


def torus(shape: list[int], shared_hosts: bool = False) -> str:
    loopback = ' loopback_bw="100GBps" loopback_lat="0us"' if shared_hosts else ""
    return CLUSTER.format(math.prod(shape) - 1,
                          f'topology="TORUS" topo_parameters="{",".join(map(str, shape))}"{loopback}')


def bus(hosts: int) -> str:
    return CLUSTER.format(hosts - 1, 'bb_bw="1GBps" bb_lat="0us"')


def graph(hosts: int, switches: int, links: list[tuple[str, str]]) -> str:
    """Hosts are called n0, n1 and so on, and switches s0, s1."""
    parts = [f'<host id="n{i}" speed="1Gf"/>' for i in range(hosts)]
    parts += [f'<router id="s{i}"/>' for i in range(switches)]
    parts += [f'<link id="{a}-{b}" bandwidth="1GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>' for a, b in links]
    parts += [f'<route src="{a}" dst="{b}"><link_ctn id="{a}-{b}" direction="UP"/></route>' for a, b in links]
    return f'<zone id="z" routing="Floyd">{"".join(parts)}</zone>'


def cpu_seconds(topology: str, hosts: int, *command: Word) -> float:
    shape = [2] * (hosts.bit_length() - 1) if topology == "hypercube" else [math.isqrt(hosts)] * 2
    return cpu_seconds_on(torus(shape), hosts, hosts, *command)


@functools.cache
def cpu_seconds_on(zone: str, hosts: int, ranks: int, *command: Word) -> float:
    Path("smpi.xml").write_text(PLATFORM.format(zone))
    Path("smpi.hosts").write_text("".join(f"n{host}\n" for host in range(hosts)))
    return cost_of("smpirun", "-np", ranks, "-platform", "smpi.xml", "-hostfile", "smpi.hosts",
                   "--log=root.thres:error", *(f"--cfg={setting}" for setting in SETTINGS), *command).cpu_s
