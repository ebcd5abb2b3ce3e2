"""The documents that `ingest` sets aside as copies, in folders with train, validation and test .jsonl.gz files."""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.timing import show, timed
from pipeline_steps.config.data import SPLITS, SplitSource
from pipeline_steps.corpus.selection import fingerprint
from pipeline_steps.steps import ingest
from pipeline_steps.tables import Provenance, read_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--keep", type=Path, help="leave the tables in this folder")
    options = parser.parse_args()
    show("corpus", "split", "kept", "set aside", "of those, not exact copies", "seconds")
    for corpus in options.corpora:
        with tempfile.TemporaryDirectory() as scratch:
            folder, earlier, exact = (options.keep or Path(scratch)) / corpus.name, {}, set()
            for split, option in zip(SPLITS, ("training", "validation", "test"), strict=True):
                if (file := corpus / f"{split}.jsonl.gz").exists():
                    tables = folder / split, folder / f"{split}.parquet"
                    source = SplitSource(split=split, path=str(file))
                    seconds, _ = timed(
                        ingest.main,
                        *tables,
                        source,
                        2000,
                        Provenance("ingest"),
                        *map(earlier.get, ("training", "validation")),
                    )
                    kept, aside = (list(read_rows(table)) for table in tables)
                    near = sum(fingerprint(json.loads(row["text"])["document"]) not in exact for row in aside)
                    show(corpus.name, split, len(kept), len(aside), near, seconds)
                    earlier[option] = tables[0]
                    exact |= {fingerprint(row["document"]) for row in kept}


if __name__ == "__main__":
    main()
