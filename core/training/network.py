"""The network: a bag of words in, one hidden layer, and a score for each team out."""

from torch import Tensor, nn

from ticketlab.core.inputs.counts import Counts
from ticketlab.core.settings import Settings
from ticketlab.core.training.dropout import Dropout, WordDropout
from ticketlab.core.training.fast.sparse import SparseLinear


class Network(nn.Module):
    """Change it and run `ticketlab` again: another activation or one more layer just works."""

    def __init__(self, inputs: int, teams: int, settings: Settings) -> None:
        super().__init__()
        self.word_dropout = WordDropout(settings.word_dropout)
        self.layers = nn.Sequential(
            SparseLinear(inputs, settings.hidden),  # nn.Linear, for inputs that are mostly 0
            nn.ReLU(),
            Dropout(settings.dropout),  # on in train mode, off in eval mode
            nn.Linear(settings.hidden, teams),
        )

    def forward(self, tickets: Counts) -> Tensor:
        """From (tickets, inputs) to (tickets, teams). Softmax turns scores into probabilities."""
        scores: Tensor = self.layers(self.word_dropout(tickets))
        return scores
