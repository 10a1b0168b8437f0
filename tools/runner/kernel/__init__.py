"""The in-browser kernel, imported there as `kernel`. It imports neither `tools` nor Pyodide."""
