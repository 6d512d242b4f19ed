"""What happens across processes: in a child of `fork`, and in a job's script."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("boardcover")

FORK = """
import os, signal, sys
from boardcover import Problem, count, solutions

listing = solutions(Problem("queens", 8))
next(listing)
if os.fork() == 0:
    signal.alarm(30)
    try:
        {in_child}
    except RuntimeError as error:
        print(error)
    print("child", count(Problem("queens", 6)))
    sys.exit()
print("status", os.wait()[1], "parent", 1 + len(list(listing)))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.parametrize("in_child", ["list(listing)", "listing.close()", "del listing", "pass"])
def test_a_child_of_fork_does_not_wait_for_the_search_of_its_parent(in_child):
    script = FORK.format(in_child=in_child)
    words = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", script]
    ran = subprocess.run(words, capture_output=True, text=True, check=True)
    assert ran.stdout.endswith("child 4\nstatus 0 parent 92\n")
    assert ("before a fork" in ran.stdout) == (in_child == "list(listing)")
    assert ran.stderr == ""


@pytest.mark.parametrize("command", [["./boardcover"], [sys.executable, "-m", "boardcover"]])
def test_a_slurm_script_names_the_command_by_an_absolute_path(command, tmp_path):
    def run(*words):
        return subprocess.check_output([*command, *words], cwd=COMMAND.parent, text=True)

    run("job", "plan", "queens", "6", "--units", "2", "-o", tmp_path / "job")
    script = run("job", "slurm", tmp_path / "job", "--tasks", "1")
    program = Path(shlex.split(script.splitlines()[-1])[1])
    assert program.is_absolute() and program.samefile(COMMAND)
