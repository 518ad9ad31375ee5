"""Testing other solvers: the puzzles that `stress` and `suite` send, and how a failing one is shrunk."""
