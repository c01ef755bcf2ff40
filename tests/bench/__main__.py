import os
import sys
import tempfile
from pathlib import Path

from bench import claims, commands, comparing, growth, guide, lab, reading, ssh, training
from bench.release import unpack
from support.samples import REFERENCE, large_rows, write_rows

sys.stdout.reconfigure(line_buffering=True)
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    sets = {"bundled": "bundled"}
    sets |= {n: str(REFERENCE / n) for n in ("larkfield", "banking77") if (REFERENCE / n).is_dir()}
    usual = sets.get("larkfield", "bundled")
    sets["large"] = str(write_rows(scratch / "large.csv", large_rows(58_700)))
    ends = {"small": usual, "large": sets["large"]}
    parts = {
        "epochs": lambda: training.epochs(sets),
        "release": lambda: training.against_the_release(ends, unpack(scratch)),
        "tune": lambda: commands.tuning({n: sets[n] for n in sets if n != "large"}),
        "suspects": lambda: commands.suspects(sets["large"], unpack(scratch)),
        "crowd": lambda: training.crowd(usual),
        "start": lambda: (lab.start_up(), unpack(scratch).bench("start")),
        "step": lambda: (lab.stepping(usual), unpack(scratch).bench("step")),
        "ssh": lambda: ssh.sessions(usual, scratch),
        "tabs": lambda: [lab.tabs(*each) for each in ends.items()],
        "commands": lambda: [commands.subcommands(*each, scratch) for each in ends.items()],
        "route": lambda: commands.routing(usual, scratch),
        "lesson": lambda: comparing.five_runs(usual, unpack(scratch).ticketlab),
        "seeds": lambda: comparing.five_seeds("bundled", unpack(scratch).ticketlab),
        "sweeps": comparing.sweeps,
        "guide": guide.waits,
        "claims": lambda: [claims.outcomes(place) for place in dict.fromkeys(["bundled", usual])],
        "mark": lambda: guide.marking(scratch),
        "code": lambda: commands.own_code(ends, scratch),
        "growth": lambda: growth.long_runs(scratch, unpack(scratch)),
        "formats": lambda: reading.formats(scratch),
        "scale": lambda: commands.scale(scratch),
    }
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"The parts are: {', '.join(parts)}")
    for part in sys.argv[1:] or parts:
        os.environ["TICKETLAB_SAVED"] = str(scratch / f"saved-{part}")
        print(f"\n## {part}\n")
        parts[part]()
