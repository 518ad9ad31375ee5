"""What every layer uses: errors, shared values, checks on arguments, and the terms of a run."""
