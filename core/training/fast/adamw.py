"""AdamW's arithmetic: torch's fused kernel, and its sum over steps that have no gradient."""

import numpy as np
import torch
from torch import Tensor

from ticketlab.core.inputs.counts import Floats, Indices

BETA1, BETA2, EPS = 0.9, 0.999, 1e-8
MOST_DECAY_TO_SUM = 0.05  # in one step. From a tenth on, decay outruns the momentum's fading.
# The bias correction changes fast at first, so no row may idle through one of these steps.
NEVER_IDLE = frozenset(round(1.25**n) for n in range(26))
_MOMENTUM_LASTS = 400  # steps, until float32 no longer feels it


class AdamW:
    """`torch.optim.AdamW(fused=True)`, less its bookkeeping and its second of imports."""

    def __init__(self, lr: float, weight_decay: float) -> None:
        self._lr, self._weight_decay = lr, weight_decay
        self._step = torch.zeros(())

    @property
    def steps(self) -> int:
        """Those begun so far."""
        return int(self._step)

    def next_step(self) -> None:
        self._step += 1

    def update(
        self,
        weights: list[Tensor],
        gradients: list[Tensor],
        means: list[Tensor],
        squares: list[Tensor],
    ) -> None:
        """This step, in place, for some of the weights."""
        torch._fused_adamw_(
            weights,
            gradients,
            means,
            squares,
            [],
            [self._step] * len(weights),
            lr=self._lr,
            weight_decay=self._weight_decay,
            beta1=BETA1,
            beta2=BETA2,
            eps=EPS,
            amsgrad=False,
            maximize=False,
        )

    def with_idle_steps(self, idle: Indices) -> tuple[Floats, Floats]:
        """Factors that make `update` also do, for each row, so many more steps with no gradient.

        They are (3, rows): for weights, means and squares, before `update` and after it. The
        gradient takes the means' factor.

        With the mean m and the square v that this step leaves, it and each idle step move a
        weight by lr * m * a / (sqrt(v) * b + eps), where a and b depend on the step alone. So
        their sum is one step that reaches further, with a slightly other eps: exactly where eps
        is negligible or dominant, and between to 1 part in 2,000, given `NEVER_IDLE`.
        """
        shrink = float(np.float32(1 - self._lr * self._weight_decay))  # as the kernel rounds it
        later = np.arange(_MOMENTUM_LASTS)
        steps = self.steps + later
        a = (BETA1 / shrink) ** later / (1 - BETA1**steps)
        b = np.sqrt(BETA2**later / (1 - BETA2**steps))
        last = idle.clip(max=_MOMENTUM_LASTS - 1)
        reach = np.cumsum(a / b)[last] / (a[0] / b[0])
        scale = np.cumsum(a)[last] / a[0] / reach  # to scale m and sqrt(v) is to divide eps
        before = 1 / reach, scale, scale**2
        after = shrink**idle * reach, BETA1**idle / scale, BETA2**idle / scale**2
        return np.array(before, np.float32), np.array(after, np.float32)
