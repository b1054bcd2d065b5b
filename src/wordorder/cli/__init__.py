"""The command line: a thin layer over the Python API. Commands import what they need when they run."""
