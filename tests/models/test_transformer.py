import pytest
import torch

from pipeline_steps.models.attention import Attention
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.dropout import dropout
from pipeline_steps.models.linear import pack_linears, speed_up_linears
from pipeline_steps.models.mixed_precision import weights_in_bf16
from pipeline_steps.models.packing import Packing
from pipeline_steps.models.tokenization import load_tokenizer
from tests.tiny import FAMILIES, mixed_examples, tiny_model


def reference_logits(pretrained, examples):
    return torch.cat(
        [pretrained(torch.tensor([e["source"]]), labels=torch.tensor([e["target"]])).logits[0] for e in examples]
    )


def our_logits(model, examples, source_bias=None):
    source = model.encode([example["source"] for example in examples])
    return model.decode(model.shift_right([example["target"] for example in examples]), source, None, source_bias)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("as_on_a_gpu", [False, True])
def test_logits_and_gradients_equal_those_of_transformers(family, as_on_a_gpu, monkeypatch):
    if as_on_a_gpu:
        monkeypatch.setattr(Attention, "_mix_each", Attention._mix_padded)
    examples, reference, pretrained = mixed_examples(), tiny_model(family), tiny_model(family)
    model = adopt(pretrained).eval()
    speed_up_linears(model)
    expected, found = reference_logits(reference, examples), our_logits(model, examples)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)

    for logits in (expected, found):
        logits.logsumexp(-1).mean().backward()
    for ours, theirs in zip(pretrained.parameters(), reference.parameters(), strict=True):
        # transformers holds the padding token's row still; here it starts PEGASUS's decoder like any other.
        if theirs.grad is not None:
            torch.testing.assert_close(ours.grad[2:], theirs.grad[2:], atol=1e-4, rtol=1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("steered_heads", [0, 1, 4])
def test_a_gpu_in_bf16_gives_the_logits_and_gradients_of_a_cpu(family, steered_heads):
    examples = mixed_examples()

    def run(device):
        model = adopt(tiny_model(family).to(device)).eval()
        shape = len(model.decoder.layers), len(examples), steered_heads, max(len(e["source"]) for e in examples)
        bias = (2 * torch.randn(shape, generator=torch.Generator().manual_seed(0))).to(device).requires_grad_()
        with torch.autocast("cuda", torch.bfloat16):
            logits = our_logits(model, examples, bias if steered_heads else None).float()
        logits.logsumexp(-1).mean().backward()
        gradients = torch.cat([p.grad.flatten() for p in model.parameters() if p.grad is not None])
        return [result.cpu() for result in (logits, gradients, bias.grad) if result is not None]

    for found, expected in zip(run("cuda"), run("cpu"), strict=True):
        assert (found - expected).norm() < 0.05 * expected.norm()


def test_gradients_pass_through_bf16_copies_to_the_weights_that_were_used():
    layers = torch.nn.ModuleList([torch.nn.Linear(3, 1), torch.nn.Linear(3, 1)])
    weights, inputs = list(layers.parameters()), torch.tensor([1.0, 2.0, 0.5])
    with weights_in_bf16(layers):
        output = layers[0](inputs.bfloat16())
    output.backward()
    assert all(now is before for now, before in zip(layers.parameters(), weights, strict=True))
    torch.testing.assert_close(layers[0].weight.grad, inputs[None])
    assert layers[1].weight.grad is None


@pytest.mark.parametrize("family", FAMILIES)
def test_packed_weights_give_the_same_logits(family):
    model = adopt(tiny_model(family)).eval().requires_grad_(False)
    expected = our_logits(model, mixed_examples())
    pack_linears(model, "fp32")
    torch.testing.assert_close(our_logits(model, mixed_examples()), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("lengths", [[3, 0, 5], [2, 2], [0, 0], []])
def test_padding_is_undone(lengths):
    packing, states = Packing(lengths, torch.device("cpu")), torch.randn(sum(lengths), 4)
    padded = packing.pad(states)
    assert not padded[~packing.mask].any()
    assert torch.equal(padded[packing.mask], states)
    assert torch.equal(packing.unpad(padded), states)


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones = torch.ones(1001, 999, requires_grad=True)
    dropped = dropout(ones, rate, training=True)
    assert (dropped == 0).float().mean().item() == pytest.approx(rate, abs=0.002)
    assert dropped.mean().item() == pytest.approx(1, abs=0.004)
    dropped.sum().backward()
    assert torch.equal(ones.grad, dropped.detach())


@pytest.mark.parametrize("family", [*FAMILIES, "bert"])
def test_control_tokens_in_a_text_stay_text(family, tiny_checkpoints):
    tokenizer = load_tokenizer(tiny_checkpoints[family])
    text = "a " + " ".join(f"{token} b{token}" for token in tokenizer.all_special_tokens)
    controls = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    assert controls.isdisjoint(tokenizer(text, add_special_tokens=False).input_ids)
