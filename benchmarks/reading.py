"""Time ``lib.read_flips`` against pandas, which is given the separator, header and labels."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import lib
from benchmarks.timing import PeerBenchmark

AB_ROW_COUNT = 300_000


def count_column_with_lib(path: Path) -> tuple[int, int]:
    dataset = lib.read_flips(path)
    return dataset.heads, dataset.flips


def count_column_with_pandas(read: Callable[[Path], pd.DataFrame], path: Path) -> tuple[int, int]:
    cells = read(path)["result"].str.strip().str.upper()
    return int((cells == "H").sum()), len(cells)


def count_groups_with_lib(source: Path | pd.DataFrame) -> np.ndarray:
    """Unlike the pandas version, this also hashes the id column, to detect repeated users."""
    dataset = lib.read_flips(source, column="converted", by="variant")
    assert dataset.groups is not None
    return dataset.groups.sort_index()[["heads", "flips"]].to_numpy()


def count_groups_with_pandas(source: Path | pd.DataFrame) -> np.ndarray:
    frame = pd.read_csv(source) if isinstance(source, Path) else source
    return frame.groupby("variant")["converted"].agg(["sum", "count"]).to_numpy()


def generate_ab_data(rng: np.random.Generator, id_prefix: str) -> pd.DataFrame:
    """Return A/B test data, one row per user. With no ``id_prefix``, the ids are integers."""
    seconds = np.sort(rng.integers(0, 14 * 24 * 3600, AB_ROW_COUNT))
    user_ids = pd.Series(rng.permutation(AB_ROW_COUNT) + 1_000_000)
    columns = {
        "timestamp": np.datetime64("2026-03-01T00:00:00") + seconds,
        "user_id": id_prefix + user_ids.astype(str) if id_prefix else user_ids,
        "device": rng.choice(["desktop", "mobile", "tablet"], AB_ROW_COUNT),
        "variant": rng.choice(["control", "treatment"], AB_ROW_COUNT),
        "converted": rng.binomial(1, 0.1, AB_ROW_COUNT),
    }
    return pd.DataFrame(columns)


def generate_ab_benchmarks(rng: np.random.Generator, directory: Path) -> Iterator[PeerBenchmark]:
    path = directory / "log.csv"

    def write_csv(id_prefix: str) -> tuple:
        generate_ab_data(rng, id_prefix).to_csv(path, index=False)
        return (path,)

    def load_frame(id_prefix: str) -> tuple:
        return (pd.read_csv(*write_csv(id_prefix)),)

    for id_type, id_prefix in [("integer", ""), ("text", "user_")]:
        description = f"Reading an A/B log of {AB_ROW_COUNT:,} rows with {id_type} ids"
        for source_type, peer_name, target_speedup, build_source in [
            ("CSV", "`read_csv`, `groupby`", 1, write_csv),
            ("DataFrame", "`groupby`", 1 / 3, load_frame),
        ]:
            name = f"{description} from a {source_type}"
            make_inputs = partial(build_source, id_prefix)
            functions = count_groups_with_lib, count_groups_with_pandas
            yield PeerBenchmark(name, peer_name, make_inputs, *functions, target_speedup, rtol=0)


def generate_column_benchmarks(
    rng: np.random.Generator, directory: Path
) -> Iterator[PeerBenchmark]:
    def write_csv(flips: int) -> tuple[Path]:
        path = directory / "flips.csv"
        path.write_bytes(b"result\n" + rng.choice([b"H\n", b"T\n"], flips).tobytes())
        return (path,)

    def write_workbook(flips: int) -> tuple[Path]:
        path = directory / "flips.xlsx"
        pd.DataFrame({"result": rng.choice(["H", "T"], flips)}).to_excel(path, index=False)
        return (path,)

    read_workbook = partial(pd.read_excel, engine="calamine")
    for source_type, peer_name, write, max_flips in [
        ("CSV", "`read_csv`, strip, upper, compare", write_csv, 10_000_000),
        ("workbook", "the same, with `read_excel` on calamine", write_workbook, 100_000),
    ]:
        read: Callable = pd.read_csv if source_type == "CSV" else read_workbook
        functions = count_column_with_lib, partial(count_column_with_pandas, read)
        for flips in (1000, max_flips):
            name = f"Reading {flips:,} flips from a {source_type}"
            make_inputs = partial(write, flips)
            yield PeerBenchmark(name, peer_name, make_inputs, *functions, rtol=0)


def generate_reading_benchmarks(rng: np.random.Generator) -> Iterator[PeerBenchmark]:
    with tempfile.TemporaryDirectory() as directory:
        yield from generate_ab_benchmarks(rng, Path(directory))
        yield from generate_column_benchmarks(rng, Path(directory))
