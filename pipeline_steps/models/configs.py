"""What a Hugging Face checkpoint says about itself."""

from pathlib import Path
from typing import Any

from transformers import AutoConfig, GenerationConfig

from pipeline_steps.config.model import OWN_FAMILIES
from pipeline_steps.errors import UserError, first_line
from pipeline_steps.hub import locate

# Generation settings that our search obeys, or that no search without sampling reads.
_OBEYED = {
    *("num_beams", "min_length", "max_length", "length_penalty", "no_repeat_ngram_size", "early_stopping"),
    *("decoder_start_token_id", "bos_token_id", "pad_token_id", "forced_bos_token_id", "forced_eos_token_id"),
    *("do_sample", "temperature", "top_k", "top_p", "typical_p", "num_return_sequences", "use_cache"),
    *("output_attentions", "output_hidden_states", "output_scores", "transformers_version", "_from_model_config"),
}
_NEUTRAL_AT_ONE = ("repetition_penalty", "encoder_repetition_penalty", "num_beam_groups")


def read_config(name: str | Path) -> Any:
    folder = locate(str(name))
    if not (folder / "config.json").is_file():
        raise UserError(f'"{name}" holds no model: config.json is missing. Name a model\'s own folder.')
    try:
        return AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except ValueError as error:
        raise UserError(
            f'transformers does not know the architecture of "{name}" ({first_line(error)}), and faithsum runs no '
            "code that comes with a model. Upgrade transformers, or name another model."
        ) from None


def window_of(config: Any) -> int:
    """The most tokens that it reads. Relative positions set no limit, so there it is the length it was trained on."""
    names = ("max_encoder_position_embeddings", "max_position_embeddings", "n_positions")
    return next(filter(None, (getattr(config, name, None) for name in names)), 512)


def task_prefix(config: Any) -> str:
    """The words that tell a model of many tasks, such as T5, to summarize."""
    return getattr(config, "prefix", None) or _summarizing(config).get("prefix", "")


def generation_of(pretrained: Any) -> Any:
    """A model of many tasks keeps its settings for summaries beside their prefix."""
    generation, task = pretrained.generation_config, _summarizing(pretrained.config)
    for name, value in task.items():
        if "prefix" in task and getattr(generation, name, "not a setting") is None:
            setattr(generation, name, value)
    return generation


def suits_own_decoder(name: str) -> bool:
    """Whether our decoder has this architecture, and can do all that its generation settings ask for."""
    folder = locate(name)
    if read_config(name).model_type not in OWN_FAMILIES:
        return False
    file = "generation_config.json" if (folder / "generation_config.json").is_file() else "config.json"
    asked = GenerationConfig.from_pretrained(folder, file).to_diff_dict()
    ends = asked.pop("eos_token_id", None)
    others = (asked.keys() & vars(GenerationConfig()).keys()) - _OBEYED
    unmet = [name for name in others if asked[name] and not (name in _NEUTRAL_AT_ONE and asked[name] == 1)]
    return not unmet and not (isinstance(ends, list) and len(ends) > 1)


def _summarizing(config: Any) -> dict[str, Any]:
    return (getattr(config, "task_specific_params", None) or {}).get("summarization", {})
