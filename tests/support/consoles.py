"""The `console` blocks of a page: commands after `$`, their further lines after `>`, then what they print."""

import os
import re
import subprocess
import sysconfig

_STEP = re.compile(r"^\$ (.*\n(?:>.*\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)
_COMMIT = r"(?<=since )[0-9a-f]{10}"


def steps_of(page):
    blocks = re.findall(r"```console\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    steps = (step for block in blocks for step in _STEP.findall(block))
    return [(re.sub(r"(?m)^> ?", "", command), shown) for command, shown in steps]


def printed_by(command, folder):
    """Each command has a shell of its own, so a `cd` does not last."""
    identity = {
        f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | identity | {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["sh", "-c", command], cwd=folder, env=environment, encoding="utf-8", **pipes)
    return re.sub(_COMMIT, "1f0c9a2b7d", done.stdout)
