"""What the two contest problems share: strict inputs, the judges' conventions, and what `stress` asks of each."""
