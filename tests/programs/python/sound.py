"""Ordinary PyTorch scripts, each of which checks its own result. Usage: sound.py NAME [small]

At the small size the simulator has time for every block.
"""

import sys

import torch
import triton
import triton_kernels as kernels
from triton.tools.tensor_descriptor import TensorDescriptor

SMALL = "small" in sys.argv
SMS = torch.cuda.get_device_properties(0).multi_processor_count
torch.set_default_device("cuda")
torch.manual_seed(0)


def agree(found, expected):
    torch.testing.assert_close(found.float(), expected.float(), atol=0.02, rtol=0.02)


def factors(size):
    """Their sums are exact, in any order."""
    return (torch.randint(-8, 9, (2, size, size)) / 32).half()


def softmax():
    rows, columns = (40, 781) if SMALL else (4096, 12672)
    scores, out = torch.randn(2, rows, columns)
    block = triton.next_power_of_2(columns)
    kernels.softmax[(8 if SMALL else SMS,)](out, scores, rows, columns, block, num_warps=8)
    torch.testing.assert_close(out, scores.softmax(1))


def layer_norm(fault=0):
    rows, width, groups = (12, 512, 4) if SMALL else (1151, 8192, 96)
    x, dy, dx = (torch.randn(rows, width) for _ in range(3))
    dw, locks = torch.zeros(groups, width), torch.zeros(groups, dtype=torch.int32)
    kernels.layer_norm_backward[(rows,)](dx, dw, dy, x, locks, width, groups, fault, num_warps=8)
    weight = torch.ones(width, requires_grad=True)
    torch.nn.functional.layer_norm(x.requires_grad_(), (width,), weight).backward(dy)
    agree(dx, x.grad)
    agree(dw.sum(0), weight.grad)


def split_k(fault=0):
    size = 256 if SMALL else 4096
    (a, b), c = factors(size), torch.zeros(size, size)
    kernels.split_k[((size // 128) ** 2, 4)](a, b, c, size, 128, 32, fault, num_stages=4)
    agree(c, a @ b)


def persistent_tma():
    size = 256 if SMALL else 4096
    (a, b), c = factors(size), torch.empty(size, size, dtype=torch.half)
    tiles = [(a, [128, 64]), (b, [128, 64]), (c, [128, 128])]
    maps = [TensorDescriptor.from_tensor(*each) for each in tiles]
    blocks = min(SMS, (size // 128) ** 2)
    kernels.persistent_tma[(blocks,)](*maps, size, 128, 64, blocks, num_warps=8)
    agree(c, a @ b.T)


def attention():
    heads, length = (1, 256) if SMALL else (32, 4096)
    q, k, v, out = torch.randn(4, 1, heads, length, 64, dtype=torch.half)
    kernels.attention[(length // 128, heads)](q, k, v, out, length, 64, 128, 64, num_warps=8)
    agree(out, torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True))


def compiled_model():
    """A training step of a transformer's layer."""
    width, batch, length = (64, 2, 8) if SMALL else (768, 8, 512)
    model = torch.nn.TransformerEncoderLayer(width, 4, 4 * width, 0, "gelu", batch_first=True)
    x = torch.randn(batch, length, width)
    out = torch.compile(model)(x)
    out.square().mean().backward()
    agree(out, model(x))


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")]()
