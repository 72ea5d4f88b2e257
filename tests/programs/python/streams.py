"""A batch that is prepared in a side stream. Usage: streams.py wait_stream|record_stream|neither

The call that is named is left out. The host is slow enough here for a plain run to pass anyway.
"""

import sys
import time

import torch

LEFT_OUT = sys.argv[1]
main, side = torch.cuda.current_stream(), torch.cuda.Stream()
totals = []
for step in range(20):
    with torch.cuda.stream(side):
        batch = torch.full((4096,), step, device="cuda")
    time.sleep(0.001)
    if LEFT_OUT != "wait_stream":
        main.wait_stream(side)
    if LEFT_OUT != "record_stream":
        batch.record_stream(main)
    totals.append(batch.sum())
    del batch
    time.sleep(0.001)
assert torch.stack(totals).tolist() == [4096 * step for step in range(20)]
