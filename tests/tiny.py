"""Tiny checkpoints with random weights and real architectures, and examples for them. Nothing is downloaded."""

import json
import random
from collections import Counter
from pathlib import Path

import torch
import transformers as hf
from tokenizers.pre_tokenizers import ByteLevel

DEMO = Path(__file__).parents[1] / "data" / "demo"
FAMILIES = ("bart", "pegasus", "t5")
WINDOW = 128


def demo_rows(split):
    return [json.loads(line) for line in (DEMO / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()]


def _words():
    text = " ".join(f"{row['document']} {row['summary']}" for row in demo_rows("train"))
    common = [word for word, _ in Counter(text.split()).most_common(300) if word.isascii()]
    return common, sorted(set(text + "?</>") - set(" \n"))


def _tokenizer(family):
    words, characters = _words()
    if family == "bart":
        merges = list(dict.fromkeys(("Ġ" + word[:cut], word[cut]) for word in words for cut in range(len(word))))
        pieces = [
            "<s>",
            "<pad>",
            "</s>",
            "<unk>",
            "<mask>",
            *sorted(ByteLevel.alphabet()),
            *map("".join, merges),
        ]
        return hf.BartTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}, merges=merges)
    if family == "bert":
        pieces = [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "[MASK]",
            *words,
            *characters,
            *("##" + c for c in characters),
        ]
        return hf.BertTokenizer(vocab={p: i for i, p in enumerate(dict.fromkeys(pieces))}, do_lower_case=False)
    vocab = [(piece, 0.0) for piece in ("<pad>", "</s>", "<unk>", "<mask_2>")]
    vocab += [("▁" + word, -1.0) for word in words] + [(c, -5.0) for c in ["▁", *characters]]
    if family == "pegasus":
        return hf.PegasusTokenizer(vocab=vocab, additional_special_tokens=[], offset=0, mask_token_sent=None)
    return hf.T5Tokenizer(vocab=vocab, extra_ids=0)


def tiny_model(family, vocabulary=64, seed=0, spread=0.2):
    """`spread` is the weights' deviation: wide enough that the output depends on the input."""
    torch.manual_seed(seed)
    if family == "bert":
        sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 4, "intermediate_size": 64}
        return hf.BertForQuestionAnswering(hf.BertConfig(vocab_size=vocabulary, **sizes)).eval()
    if family == "t5":
        sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
        config = hf.T5Config(vocab_size=vocabulary, decoder_start_token_id=0, feed_forward_proj="gated-gelu", **sizes)
        return hf.T5ForConditionalGeneration(config).eval()
    sizes = {"vocab_size": vocabulary, "d_model": 32, "max_position_embeddings": WINDOW, "init_std": spread}
    for side in ("encoder", "decoder"):
        sizes |= {f"{side}_layers": 2, f"{side}_attention_heads": 4, f"{side}_ffn_dim": 64}
    if family == "pegasus":
        config = hf.PegasusConfig(scale_embedding=True, activation_function="relu", **sizes)
        model = hf.PegasusForConditionalGeneration(config)
        model.generation_config.forced_eos_token_id = 1
        return model.eval()
    model = hf.BartForConditionalGeneration(hf.BartConfig(attention_dropout=0.1, **sizes))
    model.generation_config.update(forced_bos_token_id=0, forced_eos_token_id=2)
    return model.eval()


def save_tiny_checkpoint(family, folder, seed=0):
    tokenizer = _tokenizer(family)
    tokenizer.save_pretrained(folder)
    tiny_model(family, len(tokenizer), seed).save_pretrained(folder)
    return folder


def random_example(seed, entities=4, questions=2, vocabulary=64, end_token=2):
    """What a summarizer trains on, with lengths that differ from seed to seed."""
    draw = random.Random(seed)

    def tokens(low, high):
        return [draw.randrange(4, vocabulary) for _ in range(draw.randint(low, high))] + [end_token]

    source, target = tokens(12, 30), tokens(4, 9)
    starts = draw.sample(range(len(source) - 2), 2 * entities)
    return {
        "id": f"doc{seed}",
        "source": source,
        "target": target,
        "lm_probs": [draw.random() for _ in target],
        "sentences": [[start, min(start + 6, len(source))] for start in range(0, len(source), 6)],
        "entities": [[[a, a + 2], [b, b + 1]] for a, b in zip(starts[::2], starts[1::2], strict=True)],
        "questions": [tokens(3, 6) for _ in range(questions)],
        "answers": draw.sample(range(entities), questions),
        "confidences": [draw.random() for _ in range(questions)],
    }


def mixed_examples():
    """Among them, documents with no question and with no entity."""
    shapes = [(4, 2), (0, 0), (5, 3), (3, 0), (1, 1), (5, 1)]
    return [random_example(seed, *shape) for seed, shape in enumerate(shapes)]


def wake_new_layers(model):
    """New branches start at zero, which would hide a fault in them."""
    torch.manual_seed(1)
    for name, parameter in model.named_parameters():
        if not name.startswith("backbone.") and not parameter.any():
            torch.nn.init.normal_(parameter, std=0.05 if "steering" in name else 0.2)
    return model
