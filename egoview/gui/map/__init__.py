"""The 2D map, with a dot per moment."""

import os

# pyqtgraph would otherwise take whichever Qt binding the environment names, or it finds first.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
