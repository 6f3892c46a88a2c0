"""Where the tests run, and for which system the program was built."""

import os
import sys

IS_WINE = "WINEPREFIX" in os.environ
IS_FOR_WINDOWS = IS_WINE or sys.platform == "win32"
