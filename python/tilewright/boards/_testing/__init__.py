"""Testing other solvers: the sheets that `stress` and `suite` send, and how a failing file is shrunk."""
