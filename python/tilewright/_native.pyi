from ._run import Run

def kernels() -> list[str]: ...

# Boards

# Jigsaw
