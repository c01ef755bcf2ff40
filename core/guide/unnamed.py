"""Name that run: a real run, of which the student sees only the curves."""

from dataclasses import asdict, dataclass

from ticketlab.core.guide.summary import RunSummary, curve
from ticketlab.core.preparing.plan import make_plan
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.measuring import measure
from ticketlab.core.training.protocol import AfterBatch


@dataclass(frozen=True)
class UnnamedRun:
    settings: Settings
    train_mode: bool  # whether it was measured with dropout on, by mistake
    train_losses: tuple[float, ...]
    valid_losses: tuple[float, ...]
    measured_again: float  # the last validation loss, from the same weights

    def summary(self) -> RunSummary:
        return RunSummary(
            asdict(self.settings),
            train_losses=curve(self.train_losses),
            valid_losses=curve(self.valid_losses),
            remark="measured in train mode" * self.train_mode,
        )


def train_unnamed(
    dataset: Dataset,
    settings: Settings,
    train_mode: bool,
    after_batch: AfterBatch = lambda _share: None,
) -> UnnamedRun:
    plan = make_plan(dataset, settings)
    run, corpus = Run.of(plan, threads=1, figures_only=True), plan.corpus
    losses, model = [], run.model
    for state in run.epochs(after_batch):
        record, model = state.history.records[-1], run.model
        if train_mode:
            model = model.in_train_mode(settings.dropout, seed=record.epoch)
            losses.append([measure(model, each).mean_loss for each in (corpus.train, corpus.valid)])
        else:
            losses.append([record.train_loss, record.valid_loss])
    train, valid = zip(*losses, strict=True)
    return UnnamedRun(settings, train_mode, train, valid, measure(model, corpus.valid).mean_loss)
