"""`faithsum score`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from faithsum.outputs import prepare_output
from pipeline_steps.config.metrics import SentenceMode
from pipeline_steps.config.precision import PRECISION_HELP, Precision
from pipeline_steps.text.language import ANY_LANGUAGE_HELP

if TYPE_CHECKING:
    from faithsum.scoring import Scores

# Not taken from the catalog, which every command would then import at its start.
METRICS_HELP = (
    "Any of rouge, pyrouge, bertscore, factcc, questeval, questeval_arithmetic, questeval_package, nli, entities, "
    "copying, length, with commas."
)
_BESIDE = "A table, or a .txt file with one a line. Rows pair by id if both files have ids, else by order."


def score(
    file: Annotated[Path, Argument(help="Columns `summary`, and `reference` or `document` as the metrics need.")],
    metrics: Annotated[str, Option(help=METRICS_HELP)] = "rouge",
    references: Annotated[
        Path | None, Option(help=f"The references, if FILE lacks them; .story files serve too. {_BESIDE}")
    ] = None,
    documents: Annotated[Path | None, Option(help=f"The documents, if FILE lacks them. {_BESIDE}")] = None,
    baseline: Annotated[Path | None, Option(help=f"Summaries to run a paired t-test against. {_BESIDE}")] = None,
    sentences: Annotated[
        SentenceMode | None, Option(help="`lines` takes each line as one sentence and splits nothing.")
    ] = None,
    precision: Annotated[Precision | None, Option(help=PRECISION_HELP)] = None,
    config: Annotated[Path | None, Option(help="A YAML file whose `scoring:` section chooses the models.")] = None,
    any_language: Annotated[bool, Option("--any-language", help=ANY_LANGUAGE_HELP)] = False,
    seed: Annotated[int, Option(help="Seeds the bootstrap.")] = 1,
    details: Annotated[bool, Option("--details", help="Also recall, precision and other parts.")] = False,
    output: Annotated[Path | None, Option(help="Write each row's scores to this Parquet file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the means as one JSON object.")] = False,
) -> None:
    """Score any system's summaries, on a 0-100 scale."""
    from faithsum import score_files as files
    from faithsum.score_checks import require_models, require_texts
    from faithsum.scoring import metric_names, score_examples
    from pipeline_steps.metrics.catalog import DETAILS
    from pipeline_steps.metrics.scorer import Scorer

    names, settings = metric_names(metrics), files.read_settings(config)
    settings = replace(settings, sentences=sentences or settings.sentences, precision=precision or settings.precision)
    if output:
        # A folder of shards would take the output for one more.
        inputs = [
            place for path in (file, references, documents, baseline) if path for place in (path, path / output.name)
        ]
        prepare_output("--output", output, inputs, [".parquet"])
    systems = files.read_systems(file, names, references, documents, baseline)
    for examples, path in zip(systems.values(), (file, baseline), strict=False):
        require_texts(examples, names, any_language, source=path)
    require_models(names, settings)

    scorer = Scorer(names, settings)
    results = {name: score_examples(examples, scorer, shows_progress=True) for name, examples in systems.items()}
    scores = results["system"]
    if output:
        files.write_scores(output, scores, names)

    shown = [column for column in scorer.columns if details or column not in DETAILS]
    rows = _estimates(results, shown, seed) if baseline or details or not as_json else []
    if not as_json:
        from pipeline_steps.report.score_table import print_system

        return print_system(rows)
    extras = {
        "intervals": {row["metric"]: [row["low"], row["high"]] for row in rows if details},
        "p_values": {row["metric"]: row["p_value"] for row in rows if baseline},
        "stand_ins": {column: label for column, label in scores.stand_ins.items() if column in shown},
    }
    print(json.dumps({column: scores[column] for column in shown} | {k: v for k, v in extras.items() if v}))


def _estimates(results: "dict[str, Scores]", shown: list[str], seed: int) -> list[dict[str, Any]]:
    from pipeline_steps.metrics.results import compare_systems

    systems = {name: {c: [row[c] for row in scored.rows] for c in shown} for name, scored in results.items()}
    scores, baseline = results["system"], "baseline" if "baseline" in results else None
    rows = compare_systems(systems, baseline, scores.stand_ins, scores.settings, seed)
    return [row for row in rows if row["system"] == "system"]
