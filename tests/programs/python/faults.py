"""Faults planted in Triton, CuPy and extension kernels. Usage: faults.py NAME [mended]"""

import sys
from pathlib import Path

HERE = Path(__file__).parent
MENDED = "mended" in sys.argv


def relaxed_lock():
    import sound

    sound.layer_norm(fault=0 if MENDED else 1)


def early_unlock():
    import sound

    sound.layer_norm(fault=0 if MENDED else 2)


def split_k_without_atomics():
    import sound

    sound.split_k(fault=not MENDED)


def triton_without_wait():
    import torch
    from triton_kernels import double

    x, twice, out = torch.randn(3, 1 << 22, device="cuda")
    for _ in range(2):  # the first time, compiling comes between the two
        double[(4096,)](twice, x, 1024, False, launch_pdl=True)
        double[(4096,)](out, twice, 1024, not MENDED, launch_pdl=True)
        torch.cuda.synchronize()
    assert torch.equal(out, 4 * x)


def raw_kernel(name):
    import cupy

    kernel = cupy.RawKernel((HERE / "raw_kernels.cu").read_text(), name)
    return cupy, lambda grid, threads, *arguments: kernel(grid, (threads,), (*arguments, MENDED))


def no_barrier():
    cupy, launch = raw_kernel("transpose")
    x, out = cupy.random.rand(2, 2048, 2048, dtype="f4")
    launch((128, 128), 256, out, x, 2048)
    assert (out == x.T).all()


def no_fence():
    cupy, launch = raw_kernel("sum_in_last_block")
    parts = cupy.zeros(1 + 512, "f4")
    launch((512,), 1, parts, cupy.zeros(1, "u4"), cupy.ones(512 * 256, "f4"))
    assert parts[0] == 512 * 256


def unwritten_padding():
    cupy, launch = raw_kernel("weigh_short_rows")
    out = cupy.zeros(4096, "f4")
    launch((4096,), 256, out, cupy.ones(4096 * 200, "f4"), 200)
    assert (out == 200).all()


def extension():
    import torch
    from torch.utils.cpp_extension import load

    sources = [str(HERE / "binding.cpp"), str(HERE / "extension.cu")]
    load("planted", sources, extra_cuda_cflags=["-lineinfo"], is_python_module=False)
    return torch.ops.planted.launch, *torch.randint(9, (3, 1 << 22), device="cuda").float()


def extension_without_wait():
    launch, x, between, out = extension()
    launch(0, between, x, True)
    launch(0, out, between, MENDED)
    assert out.equal(x + 2)


def copy_not_awaited():
    launch, x, _, out = extension()
    launch(1, out, x, MENDED)
    assert out.equal(x.view(-1, 256).flip(1).flatten())


def no_syncwarp():
    launch, x, _, out = extension()
    launch(2, out, x, MENDED)
    assert out.equal(x.view(-1, 32).cumsum(1).flatten())


globals()[sys.argv[1].replace("-", "_")]()
