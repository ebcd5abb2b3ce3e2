"""How many minimal edits `faithsum check` flags, and how many faithful paraphrases. All are model-written."""

import argparse
from collections import defaultdict
from pathlib import Path

import yaml

from faithsum.checking import check


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["development", "test"], default="test")
    cases = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())[parser.parse_args().split]
    flags = defaultdict(list)
    for case in cases:
        for kind, summary in [
            *case["edits"].items(),
            *(("paraphrases", text) for text in case["paraphrases"]),
        ]:
            flagged, is_edit = not check(case["document"], summary).supported, kind != "paraphrases"
            for group in [kind, *(["all edits"] if is_edit else [])]:
                flags[group].append(flagged)
            if flagged != is_edit:
                print(f"wrong ({kind}): {summary}")
    for kind, of_kind in sorted(flags.items(), key=lambda item: len(item[1])):
        print(f"{kind}: flagged {sum(of_kind)} of {len(of_kind)} ({sum(of_kind) / len(of_kind):.0%})")


if __name__ == "__main__":
    main()
