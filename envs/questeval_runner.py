"""Runs the `questeval` package under its own Python 3.9. Reads JSON on stdin, and writes result.json."""

import json
import sys
import time
from functools import cache
from pathlib import Path

import safetensors.torch
import torch
from bert_score import BERTScorer
from questeval.questeval_metric import QuestEval
from questeval.utils import API_T2T

request = json.load(sys.stdin)
BATCH_SIZE = 12  # the package's own 36 and 48 suit a GPU, and take several gigabytes


@cache
def readable(source):
    """The model in the format that the package's old transformers reads."""
    # A plain relative name, since bert-score takes any path that holds "t5" for a T5.
    folder = Path(f"model{readable.cache_info().currsize}")
    folder.mkdir()
    for file in Path(source).iterdir():
        (folder / file.name).symlink_to(file)
    if not any(folder.glob("pytorch_model*.bin")):
        shards = map(safetensors.torch.load_file, folder.glob("*.safetensors"))
        torch.save({k: v for shard in shards for k, v in shard.items()}, folder / "pytorch_model.bin")
    return str(folder)


class LocalBertScore:
    """In place of `datasets.load_metric("bertscore")`, which fetches a script from the network."""

    def __init__(self):
        self.scorer = BERTScorer(readable(request["models"]["similarity"]), request["layer"], device="cpu")

    def add_batch(self, predictions, references):
        self.pairs = predictions, references

    def compute(self, **options):
        return {"f1": self.scorer.score(*self.pairs)[2].tolist()}


class ConfiguredQuestEval(QuestEval):
    """The package hard-codes its models and prompts."""

    def get_model(self, model_name):
        role = "weighter" if "weighter" in model_name else "question" if "-qg_" in model_name else "answer"
        model = API_T2T(readable(request["models"][role]), 512, BATCH_SIZE, 0, "cpu")
        watched = "true" if role == "weighter" else "unanswerable"
        model.keep_score_idx = model.tokenizer.encode(watched)[0]
        return model

    def _predict_questions(self, to_do_exs, type_logs):
        prompts = [request["question_prompt"].format(answer=a, context=c) for a, c in to_do_exs]
        return self.models[type_logs]["QG"].predict(prompts)[1]

    def _predict_answers(self, to_do_exs, type_logs):
        prompts = [request["answer_prompt"].format(question=q, context=c) for q, c in to_do_exs]
        return self.models[type_logs]["QA"].predict(prompts)

    def exchange(self, asking, answering):
        """[question, expected answer, given answer] for each question about `asking`."""
        own_questions, asked = self.open_log_from_text(asking)["self"], self.open_log_from_text(answering)["asked"]
        return [
            [question, own_questions[kind]["answers"][index], asked[question][self._get_qa_hash("hyp")]["answer"]]
            for kind in self.answer_types
            for index, question in enumerate(own_questions[kind][self._get_qg_hash("hyp")]["questions"])
        ]


metric = ConfiguredQuestEval(
    list_scores=("answerability", "f1"),
    do_weighter="weighter" in request["models"],
    limit_sent=request["sentences"],
    no_cuda=True,
    use_cache=False,
)
metric.list_scores, metric.metric_BERTScore = ("answerability", "bertscore", "f1"), LocalBertScore()
metric.log_dir = "."  # or it writes every text into the installed package
summaries, documents = request["summaries"], request["documents"]
start = time.perf_counter(), time.process_time()
scores = metric.corpus_questeval(summaries, documents, batch_size=len(summaries))["ex_level_scores"]
seconds = {"wall": time.perf_counter() - start[0], "processor": time.process_time() - start[1]}
exchanges = [*map(metric.exchange, summaries, documents), *map(metric.exchange, documents, summaries)]
Path("result.json").write_text(json.dumps({"scores": scores, "seconds": seconds, "exchanges": exchanges}))
