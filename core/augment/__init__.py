"""Changed copies of training tickets: the rules, their risk, and a person's approval."""
