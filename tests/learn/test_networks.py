import pytest
import torch

from egoview.learn.engine import Engine
from egoview.learn.ensemble import Encoders, Ensemble
from egoview.learn.networks import decode, decoder_shapes, encode, encoder_shapes, fold, new_layers
from egoview.learn.paper import Reconstruction
from egoview.learn.training import seeded
from tests.learn.plain import PlainEncoder

PICTURE = (2, 12, 16)


def random_weights(shapes, learners):
    generator = seeded(0)
    weights = new_layers(shapes, learners, generator)
    return {name: weight + 0.05 * torch.randn(weight.shape, generator=generator) for name, weight in weights.items()}


class FullPrecision(Engine):
    dtype = torch.float32


class GpuShaped(FullPrecision):
    def batch(self, cpu, gpu):
        return gpu


@pytest.mark.parametrize("inputs", [1, 3], ids=["shared pictures", "own pictures"])
def test_batched_encoders_equal_plain_modules_forward_and_backward(inputs):
    weights = {name: w.requires_grad_() for name, w in random_weights(encoder_shapes(PICTURE, 16, 7), 3).items()}
    pictures = torch.randn(5, inputs, *PICTURE, generator=seeded(1))
    pictures[0] = 0.5  # Flat, so that pooling meets ties.
    codes = encode(fold(weights), pictures)
    codes.square().sum().backward()
    for learner in range(3):
        plain = PlainEncoder(weights, learner)
        expected = plain(pictures[:, learner % inputs])
        expected.square().sum().backward()
        torch.testing.assert_close(codes[learner], expected, atol=1e-5, rtol=0)
        for name, layer in plain.named_children():
            gradient = layer.weight.grad.T if name.startswith("dense") else layer.weight.grad
            torch.testing.assert_close(weights[name].grad[learner], gradient, atol=1e-4, rtol=1e-3)
            torch.testing.assert_close(weights[f"{name}_bias"].grad[learner], layer.bias.grad, atol=1e-4, rtol=1e-3)


def test_a_learner_decodes_alone_as_it_does_in_a_team():
    weights = random_weights(decoder_shapes(PICTURE, 16, 7), 3)
    codes = torch.randn(3, 4, 7, generator=seeded(1))
    alone = decode({name: weight[1:2] for name, weight in weights.items()}, codes[1:2], *PICTURE[1:])
    assert alone.shape == (4, 1, *PICTURE)
    torch.testing.assert_close(decode(weights, codes, *PICTURE[1:])[:, 1:2], alone)


def test_one_network_of_twenty_as_on_a_gpu_learns_what_small_teams_do():
    pictures = torch.randn(60, *PICTURE, generator=seeded(1)).tanh()
    codes = []
    for engine in (FullPrecision("cpu"), GpuShaped("cpu")):
        ensemble = Ensemble(hidden=8, code=4, steps=5, batch=8)
        weights, _ = ensemble.train(Reconstruction(pictures), torch.arange(60) // 2, seeded(0), engine, lambda _: None)
        codes.append(Encoders(weights, engine)(pictures))
    assert codes[0].shape == (60, 80)
    torch.testing.assert_close(*codes, atol=0.01, rtol=0)


def test_mixed_precision_stays_close_to_full():
    class Mixed(Engine):
        dtype = torch.bfloat16

    weights = new_layers(encoder_shapes(PICTURE, 16, 7), 6, seeded(0))
    pictures = torch.randn(9, *PICTURE, generator=seeded(1))
    mixed, full = (Encoders(weights, engine("cpu"))(pictures) for engine in (Mixed, FullPrecision))
    torch.testing.assert_close(mixed, full, atol=0.04, rtol=0)


def test_each_learner_trains_on_its_own_whole_splices():
    seen = []

    class Watched(Reconstruction):
        def to(self, device):
            return self

        def examples(self, rows, noise):
            if noise is not None:
                seen.append(rows)
            return super().examples(rows, noise)

    splices = torch.arange(800) // 2
    task = Watched(torch.zeros(800, 1, 4, 4))
    Ensemble(hidden=2, code=2, steps=20).train(task, splices, seeded(0), GpuShaped("cpu"), lambda _: None)
    shares = [rows.unique() for rows in torch.cat(seen).T]
    assert [len(share) for share in shares] == [36] * 20
    assert all(len(splices[share].unique()) == 18 for share in shares)
    assert len(torch.cat(shares).unique()) == 720
