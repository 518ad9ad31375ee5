"""Pictures of a sheet, its cuts and its scores. They are made from plain numbers, so that the model can call them."""
