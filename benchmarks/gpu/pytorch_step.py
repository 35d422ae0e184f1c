"""Times the training step of `model` in PyTorch, without TF32, to set beside that of `run`."""

import os
import time

import torch

STEPS = int(os.environ.get("STEPS", "10000")) // 5
WIDTH = int(os.environ.get("WIDTH", "2048"))
RATE = 1e-6


def main() -> None:
    has_card = torch.cuda.is_available()
    torch.set_float32_matmul_precision("highest")
    x, labels, w1, w2 = (
        torch.rand(WIDTH, WIDTH, device="cuda" if has_card else "cpu") * 0.001 for _ in range(4)
    )

    def step() -> None:
        """The ops of the graph, one for one. As in `run`, each step waits for the card."""
        hidden = torch.relu(x @ w1)
        logits = torch.log_softmax(hidden @ w2, 1)
        (labels * logits).sum(1)
        error = logits.exp() - labels
        dw2 = hidden.T @ error
        dw1 = x.T @ ((error @ w2.T) * (hidden > 0))
        w1.sub_(dw1, alpha=RATE)
        w2.sub_(dw2, alpha=RATE)
        if has_card:
            torch.cuda.synchronize()

    step()
    start = time.perf_counter()
    for _ in range(STEPS):
        step()
    microseconds = (time.perf_counter() - start) / STEPS * 1e6
    print(f"train: {microseconds:.0f} us in PyTorch, on {'a GPU' if has_card else 'the CPU'}")


main()
