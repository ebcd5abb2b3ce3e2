"""A ranked model's weights, averaged with those that it began with (Wortsman et al., 2022)."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import nn

from pipeline_steps.training.state import copy_of_weights, set_weights, weights_of


class Blend:
    """Make it before training, since it takes the network's present weights as the start."""

    def __init__(self, network: nn.Module, share: float) -> None:
        self.network, self.share = network, share
        self.start = copy_of_weights(network) if share < 1 else {}

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Afterwards the network has its own weights again to the last bit, so training is not disturbed."""
        if not self.start:
            yield
            return
        trained = copy_of_weights(self.network)
        try:
            for name, weight in weights_of(self.network).items():
                weight.lerp_(self.start[name].to(weight), 1 - self.share)
            yield
        finally:
            set_weights(self.network, trained)
