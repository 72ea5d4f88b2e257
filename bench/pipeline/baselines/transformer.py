"""The transformer workload's model under torch.compile, in a CUDA graph, as a yardstick.

It prints us/token with products by cuBLAS, and as sums that Inductor fuses and tunes. Each is first
held to the uncompiled model. Replays are queued, so no trip to the host is counted.
"""

import time
from collections.abc import Callable

import torch
from torch import Tensor

LAYERS, WIDTH, HIDDEN, VOCABULARY, PROMPT, STEPS = 16, 2048, 8192, 32000, 256, 3
GROUPS, GROUP_HEADS, HEAD = 8, 4, 64
REPLAYS = 300

Product = Callable[[Tensor, Tensor], Tensor]


def by_cublas(weights: Tensor, x: Tensor) -> Tensor:
    return (weights @ x.bfloat16()).float()


def by_inductor(weights: Tensor, x: Tensor) -> Tensor:
    return (weights.float() * x).sum(-1)


def matrix(rows: int, columns: int) -> Tensor:
    return (torch.randn(rows, columns) / columns**0.5).bfloat16()


def normalize(x: Tensor, gains: Tensor) -> Tensor:
    return x * gains * torch.rsqrt(x.square().mean() + 1e-5)


def rotate(x: Tensor, position: Tensor) -> Tensor:
    swapped = x.unflatten(-1, (-1, 2)).flip(-1).flatten(-2)
    return x * COSINES[position] + swapped * SIGNED_SINES[position]


class Layer(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = matrix(GROUPS * (GROUP_HEADS + 2) * HEAD, WIDTH), matrix(WIDTH, WIDTH)
        self.gate, self.up = matrix(HIDDEN, WIDTH), matrix(HIDDEN, WIDTH)
        self.down, self.gains = matrix(WIDTH, HIDDEN), torch.randn(2, WIDTH)
        self.keys = torch.randn(GROUPS, 1, PROMPT + STEPS, HEAD).bfloat16()
        self.values = torch.randn_like(self.keys)

    def forward(self, x: Tensor, position: Tensor, multiply: Product) -> Tensor:
        heads = multiply(self.qkv, normalize(x, self.gains[0])).view(GROUPS, -1, 1, HEAD)
        self.keys.index_copy_(2, position, rotate(heads[:, -2:-1], position).bfloat16())
        self.values.index_copy_(2, position, heads[:, -1:].bfloat16())
        scores = (rotate(heads[:, :GROUP_HEADS], position) * self.keys).sum(-1) / HEAD**0.5
        weights = scores.masked_fill(position < PLACES, -torch.inf).softmax(-1)
        x = x + multiply(self.mix, (weights[..., None] * self.values).sum(2).flatten())
        normed = normalize(x, self.gains[1])
        gated = torch.nn.functional.silu(multiply(self.gate, normed)) * multiply(self.up, normed)
        return x + multiply(self.down, gated)


def embed() -> tuple[Tensor, Tensor]:
    return TABLE[TOKEN][0].float(), PROMPT + STEP % STEPS


def choose(x: Tensor, multiply: Product) -> Tensor:
    scores = multiply(TABLE, normalize(x, LAST_GAINS))
    TOKEN.copy_(scores.argmax(0, keepdim=True))
    STEP.add_(1)
    return scores


def decode(parts: list[Callable[..., Tensor]], multiply: Product) -> Tensor:
    x, position = parts[0]()
    for layer in parts[1:-1]:
        x = layer(x, position, multiply)
    return parts[-1](x, multiply)


def from_the_start(step: Callable[[], Tensor]) -> Tensor:
    TOKEN.zero_()
    STEP.zero_()
    return step().clone()


def time_us(multiply: Product) -> float:
    plain: list[Callable[..., Tensor]] = [embed, *MODEL, choose]
    tuning = {"coordinate_descent_tuning": multiply is by_inductor}
    compiled = [torch.compile(part, options=tuning) for part in plain]
    decode(compiled, multiply)  # the layers share one compilation
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        scores = decode(compiled, multiply)

    def replay() -> Tensor:
        graph.replay()
        return scores

    expected = from_the_start(lambda: decode(plain, multiply))
    torch.testing.assert_close(from_the_start(replay), expected, atol=0.15, rtol=0)
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(REPLAYS):
        graph.replay()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / REPLAYS * 1e6


torch.set_default_device("cuda")
torch.manual_seed(0)
PLACES = torch.arange(PROMPT + STEPS)
ANGLES = PLACES[:, None] * 1e4 ** (-(torch.arange(HEAD) // 2) * 2 / HEAD)
COSINES, SIGNED_SINES = ANGLES.cos(), ANGLES.sin() * (torch.arange(HEAD) % 2 * 2 - 1)
TABLE, LAST_GAINS = matrix(VOCABULARY, WIDTH), torch.randn(WIDTH)
TOKEN, STEP = (torch.zeros(1, dtype=torch.long) for _ in range(2))
MODEL = [Layer() for _ in range(LAYERS)]
torch.set_default_device(None)
for product in by_cublas, by_inductor:
    print(f"{product.__name__} {time_us(product):.1f}")
