import pytest

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.models.narrow_linear import Int8Linear
from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter
from pipeline_steps.summarizing.stock import StockWriter
from tests.tiny import save_tiny_checkpoint


@pytest.mark.parametrize("precision", ["auto", "fp32", "bf16", "fast"])
@pytest.mark.parametrize("kind", [Seq2SeqWriter, StockWriter])
def test_the_recorded_format_is_the_one_that_the_layers_have(tmp_path, kind, precision):
    save_tiny_checkpoint("bart", tmp_path)
    writer = kind(str(tmp_path), DecodingSettings(precision=precision))
    model = writer.beam.model.backbone if kind is Seq2SeqWriter else writer.model.model
    is_int8 = any(isinstance(layer, Int8Linear) for layer in model.modules())
    assert writer.describe()["dtype"] == ("torch.int8" if is_int8 else str(model.dtype))
