"""Says which interpreter runs it, for a version manager's shim that cannot be started directly."""

import json
import sys

sys.stdout.write(json.dumps(sys.executable) + "\n")
