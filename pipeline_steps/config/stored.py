"""Settings as a model's folder recorded them."""

from typing import Any

# A folder that lacks one of these keys was made before the setting existed, when it had this value in effect.
_BEFORE_THEY_EXISTED: dict[str, dict[str, Any]] = {
    "fes": {"steering": False},
    "entity_settings": {"refine": False},
    "qa_settings": {"echo_questions": False, "min_fluency": 0.0, "min_answerability": 0.0},
    "settings": {"blend": 1},  # of `train_ranked`
}


def without_additions(settings: dict[str, Any]) -> dict[str, Any]:
    """For a key, which a new setting must not change while it has the value that was in effect before."""
    return settings | {
        name: {key: value for key, value in settings[name].items() if key not in before or before[key] != value}
        for name, before in _BEFORE_THEY_EXISTED.items()
        if isinstance(settings.get(name), dict)
    }


def stored_section(recorded: dict[str, Any], name: str) -> dict[str, Any]:
    return _BEFORE_THEY_EXISTED[name] | recorded.get(name, {})
