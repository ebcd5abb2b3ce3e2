"""The config's `ranking` section."""

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.fields import section, setting
from pipeline_steps.config.training import TrainingSettings

_REWARD = {"rouge1": 1.0, "rouge2": 1.0, "nli": 0.5, "unsupported_entities": -0.4, "copy_rate": -0.02}


@section
class CandidateSettings:
    share: float = setting(1.0, "The share of the training documents that get candidates and are ranked.", gt=0, le=1)
    samples: int = setting(12, "Summaries drawn at random, beside those of the beam search.", ge=0, le=64)
    temperature: float = setting(0.7, "Of those draws. Lower ones are likelier and more alike.", gt=0)
    guarded: bool = setting(True, "Add the beams of a search that cannot spell a name or number that the text lacks.")


@section
class RankedTraining(TrainingSettings):
    epochs: float = setting(3, "Passes over the documents that have candidates, at most.", gt=0)
    batch_size: int = setting(8, "Documents per optimizer step, each with all its candidates.", ge=1)
    learning_rate: float = setting(3e-5, "Peak rate of the pretrained layers.", gt=0)
    new_layers_learning_rate: float = setting(2e-5, "Peak rate of the other layers.", gt=0)
    label_smoothing: float = setting(0.0, "Not used in ranking.", ge=0, le=0)
    dropout: float | None = setting(0.0, "Every dropout rate. `null` keeps the model's own.", ge=0, lt=1)


@section
class RankingSettings:
    reward: dict[str, float] = setting(_REWARD, "A weight for any of the metrics' columns, each divided by 100.")
    brevity: float = setting(0.2, "The reward falls by this, times the share of the reference's length missed.", ge=0)
    ranking_weight: float = setting(1.0, "Weight of the ranking loss. At 0, only likelihood is trained further.", ge=0)
    likelihood_weight: float = setting(0.3, "Weight of the reference's likelihood, per token.", ge=0)
    supported_only: bool = setting(True, "Do not learn a reference's names and numbers that its document lacks.")
    blend: float = setting(0.7, "The trained weights' share in the saved model. The rest is its start's.", gt=0, le=1)
    validation_documents: int = setting(300, "How many are summarized to pick the checkpoint by its reward.", ge=1)
    candidates: CandidateSettings = setting(CandidateSettings(), "The summaries that are ranked.")
    decoding: DecodingSettings = setting(
        DecodingSettings(), "The search for candidates and for validation, so that the run's own retrains nothing."
    )
    training: RankedTraining = setting(RankedTraining(), "How the finished model is trained further.")

    def __post_init__(self) -> None:
        if not any(self.reward.values()):
            raise ValueError("reward gives no column a weight. Name one, as in `reward: {nli: 1}`.")
        if not (self.ranking_weight or self.likelihood_weight):
            raise ValueError("both losses are switched off. Give ranking_weight or likelihood_weight a value.")

    @property
    def weights(self) -> dict[str, float]:
        return {column: weight for column, weight in self.reward.items() if weight}
