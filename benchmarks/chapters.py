"""Print each chapter's run time and memory: `python -m benchmarks.chapters`. Linux only."""

import time

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from benchmarks.markdown import print_header, print_row
from tools.notebooks import list_notebook_paths, read_notebook

PEAK_KILOBYTES_SOURCE = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"


def main() -> None:
    print_header("Chapter", "Seconds, including kernel start", "Peak memory, MB")
    for path in list_notebook_paths():
        notebook = read_notebook(path)
        notebook.cells.append(new_code_cell(PEAK_KILOBYTES_SOURCE))
        start = time.perf_counter()
        NotebookClient(notebook).execute()
        seconds = time.perf_counter() - start
        megabytes = int(notebook.cells[-1].outputs[0].text) / 1000
        print_row(path.stem, f"{seconds:.1f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    main()
