"""Where things are."""

import os
from pathlib import Path

CONFORMANCE = Path(__file__).resolve().parent.parent
REPOSITORY = CONFORMANCE.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")).absolute()
PEERS = Path(os.environ.get("SPIREA_PEERS", Path.home() / ".cache/spirea-peers"))
# The first that exists is the default of --cases.
CASES = [CONFORMANCE / "cases", REPOSITORY / "../shared/conformance/cases"]
