import pytest
import torch
from torch import nn

from pipeline_steps.models.narrow_linear import HalfLinear, Int8Linear, fits_half, multiplies_int8

pytestmark = pytest.mark.skipif(not multiplies_int8(), reason="this torch has no FBGEMM")


def test_only_weights_that_were_saved_in_16_bits_are_stored_so():
    torch.manual_seed(0)
    layer, inputs = nn.Linear(96, 300), torch.randn(2, 5, 96)
    assert not fits_half(layer.weight.detach())
    assert not fits_half(torch.tensor([[1e5]]))
    for dtype in (torch.float16, torch.bfloat16):
        assert fits_half(layer.to(dtype).float().weight.detach())
        torch.testing.assert_close(HalfLinear(layer)(inputs), layer(inputs))


@pytest.mark.parametrize("width", [7, 96, 768])
def test_int8_bears_a_huge_feature_and_does_not_depend_on_the_batch(width):
    """Unrotated, that feature makes the others' steps 60 / 127, which at width 768 is an error of 6%."""
    torch.manual_seed(width)
    layer, inputs = nn.Linear(width, 40), torch.randn(9, width)
    inputs[:, 3], inputs[4] = 60, 0
    rough, exact = Int8Linear(layer), layer(inputs).detach()
    assert (rough(inputs) - exact).norm() < 0.025 * exact.norm()
    torch.testing.assert_close(rough(inputs[:1]), rough(inputs)[:1], atol=0.02, rtol=0)
    assert rough(inputs[:0]).shape == (0, 40)
