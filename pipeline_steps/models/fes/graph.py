"""The multi-task encoder's graph of entities, sentences and questions."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu

from pipeline_steps.models.packing import Packing, to_device
from pipeline_steps.models.pooling import mean_pool
from pipeline_steps.models.transformer import Encoded, FeedForward, Residual
from pipeline_steps.tables import Row

NEGATIVE_SLOPE = 0.2


def adjacency(example: Row) -> np.ndarray:
    """[nodes, nodes] over entities, then sentences, then questions."""
    entities, sentences = len(example["entities"]), len(example["sentences"])
    edges = np.eye(entities + sentences + len(example["questions"]), dtype=bool)
    if entities and sentences:
        owners, starts, ends = np.array(
            [(entity, *mention) for entity, mentions in enumerate(example["entities"]) for mention in mentions]
        ).T
        firsts, lasts = np.array(example["sentences"]).T
        mention, sentence = ((starts[:, None] < lasts) & (firsts < ends[:, None])).nonzero()
        edges[owners[mention], entities + sentence] = True
    edges[entities + sentences :, entities : entities + sentences] = True
    return edges | edges.T


class GraphAttention(nn.Module):
    """`z_ij = LeakyReLU(Wa [Wb h_i ; Wc h_j])`, `a_i = softmax(z_i)`, `l_i = ELU(sum_j a_ij Wd h_j)`, per head."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        # Wa Wb and Wa Wc are products of linear maps, so each is learned as one.
        self.own_score = nn.Linear(width, heads, bias=False)
        self.neighbour_score = nn.Linear(width, heads, bias=False)
        self.message = nn.Linear(width, width, bias=False)

    def forward(self, nodes: Tensor, packing: Packing, edges: Tensor) -> Tensor:
        """nodes [all nodes, width], edges [documents, nodes, nodes]."""
        itself, neighbour = (packing.pad(score(nodes)).mT for score in (self.own_score, self.neighbour_score))
        scores = leaky_relu(itself[..., None] + neighbour[..., None, :], NEGATIVE_SLOPE)
        weights = scores.masked_fill(~edges[:, None], -1e9).softmax(-1)
        messages = packing.pad(self.message(nodes)).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        return elu(packing.unpad((weights @ messages).transpose(1, 2).flatten(2)))


class GraphRound(nn.Module):
    def __init__(self, width: int, heads: int, dropout_rate: float) -> None:
        super().__init__()
        self.attention = GraphAttention(width, heads)
        self.feed_forward = FeedForward(nn.Linear(width, width), nn.Linear(width, width), nn.GELU(), dropout_rate)
        self.residual = Residual(nn.LayerNorm(width), False, dropout_rate)

    def forward(self, nodes: Tensor, packing: Packing, edges: Tensor) -> Tensor:
        return self.residual(nodes + self.attention(nodes, packing, edges), self.feed_forward)


class GraphEncoder(nn.Module):
    def __init__(self, width: int, heads: int, rounds: int, dropout_rate: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.rounds = nn.ModuleList(GraphRound(width, heads, dropout_rate) for _ in range(rounds))

    def forward(self, examples: list[Row], source: Encoded, questions: Encoded) -> tuple[Encoded, Encoded, Tensor]:
        """The entity nodes, the sentence nodes, and the question nodes [all questions, width]."""
        device = source[0].device
        counts = np.array([[len(e[kind]) for kind in ("entities", "sentences", "questions")] for e in examples])
        kinds = np.repeat(np.tile(np.arange(3), len(examples)), counts.ravel())

        spans = [[*e["entities"], *([sentence] for sentence in e["sentences"])] for e in examples]
        pooled = [mean_pool(source, spans), mean_pool(questions, [[[(0, n)]] for n in questions[1].lengths])]
        # Pooling puts all questions last; the graph wants each document's nodes together.
        places = np.argsort(np.argsort(kinds == 2, kind="stable"))
        nodes = self.norm(torch.cat(pooled)[to_device(places, device)])

        packing = Packing(counts.sum(1).tolist(), device)
        padded = [np.pad(edges, (0, packing.longest - len(edges))) for edges in map(adjacency, examples)]
        edges = to_device(np.stack(padded), device)
        for graph_round in self.rounds:
            nodes = graph_round(nodes, packing, edges)
        entities, sentences, asked = (
            (
                nodes[to_device(np.flatnonzero(kinds == kind), device)],
                Packing(counts[:, kind].tolist(), device),
            )
            for kind in range(3)
        )
        return entities, sentences, asked[0]
