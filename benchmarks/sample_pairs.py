"""Print 50 of a table's selected QA pairs, drawn at random, each with its answer's sentence, for labelling."""

import argparse
import random
from pathlib import Path

from pipeline_steps.guidance.pairs import passage_around
from pipeline_steps.guidance.rows import guided_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="such as results/steered/qa_pairs/test")
    table = parser.parse_args().table
    documents, entities = (table.parents[1] / name / table.name for name in ("documents", "entities"))
    pairs = [
        (row, pair) for row in guided_rows(documents, ["document"], entities, qa_pairs=table) for pair in row["pairs"]
    ]
    for number, (row, pair) in enumerate(random.Random(1).sample(pairs, 50), 1):
        sentence = passage_around(row, row["candidates"][pair["candidate"]]["mentions"][0], 1)
        print(f"{number}. {pair['question']} {pair['answer']}\n   {sentence}")


if __name__ == "__main__":
    main()
