"""Every term that the lab uses, explained once."""

GLOSSARY = {
    "router": "The neural network. It reads a support ticket and picks the team for it.",
    "overfitting": "Learning the training tickets by heart, and so getting worse on new ones. "
    "The training loss falls while the validation loss rises.",
    "underfitting": "Doing badly even on the training tickets: the network is too small, held "
    "back too hard, or not trained for long enough.",
    "epoch": "One pass over all the training tickets.",
    "loss": "How wrong the router is: the mean of -ln(probability of the right team). Lower is "
    "better. A sure mistake costs far more than an unsure one.",
    "train": "The training tickets, from which the router learns.",
    "valid": "The validation tickets. The router never learns from them, so they stand in for "
    "new tickets.",
    "test": "Tickets kept for one last look. Each look at them uses them up a little.",
    "gap": "Validation loss minus training loss. A growing gap alone is no reason to stop.",
    "best": "The epoch with the lowest validation loss so far. Its weights are kept. Losses are "
    "compared in full, not as rounded on the screen.",
    "patience": "Early stopping: this many epochs in a row without a new best stop the run.",
    "accuracy": "The share of tickets that go to the right team. It ignores how sure the router "
    "is, so the best epoch need not have the fewest wrong tickets.",
    "sure": "The probability that the router gives to its own answer. “Sure when wrong” is its "
    "mean over the wrong validation tickets.",
    "worst ticket": "The highest loss of any one validation ticket.",
    "hidden": "The neurons between the words and the teams. More of them can learn more, also "
    "by heart.",
    "weights": "The numbers inside the network that training changes.",
    "dropout": "In training, each hidden neuron is switched off with the chance p, so that none "
    "can rely on another. The rest are scaled up by 1/(1-p).",
    "word dropout": "In training, each input of a ticket is hidden with this chance.",
    "train mode": "Dropout is on, so the same ticket gets different answers. Only for training.",
    "eval mode": "Dropout is off, so a ticket always gets the same answer. Every loss and "
    "accuracy of a run is measured in it.",
    "pass": "Sending one ticket through the network once.",
    "decay": "Weight decay: each step shrinks every weight a little. It acts on the weights "
    "directly (AdamW), so the loss shown holds no penalty.",
    "learning rate": "The size of each step that training takes (lr).",
    "batch": "The tickets that one step learns from.",
    "seed": "Starts the random numbers: the first weights, the order of the tickets, dropout. "
    "The same seed gives the same run.",
    "train share": "The share of the training tickets that the run uses.",
    "label noise": "The share of training labels that get a team drawn at random. Validation "
    "and test tickets keep theirs.",
    "planted": "A training label that is known to be wrong: the tickets list it, or label noise "
    "made it so. The router can repeat it only by memorising.",
    "vocabulary": "The words that the router knows: those seen twice or more in training.",
    "inputs": "What the router counts in a ticket: words, pairs of words, pieces of words.",
    "TF-IDF": "Word counts in which rare words weigh more than common ones.",
    "baseline": "A simple model on TF-IDF, with no hidden layer. A network should beat it.",
    "noise": "A difference that another seed, or a few tickets, could make by chance.",
    "interval": "The range that holds the true mean difference, 95 times in 100. If it holds 0, "
    "the difference is within noise.",
    "sweep": "Runs that differ in one setting, drawn with that setting along the x axis.",
    "learning curve": "A sweep of the train share. While it falls, more tickets would help.",
    "averaging": "The router answers with the mean of several epochs' weights.",
    "unsure": "Less sure than the threshold, or without a known word. A person takes the ticket.",
    "suspect": "A training ticket whose label is probably wrong. Its score is by how much another "
    "team beats the label, for a simple model that never saw the ticket.",
    "copy": "A new training ticket, made by a small change to an old one. It keeps the label.",
    "swap": "A rule that puts one word for another. It is risky if tickets with the two words go "
    "to different teams, and held if too few tickets have them.",
}
