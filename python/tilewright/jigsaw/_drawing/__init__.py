"""Pictures of pieces and boards, made from plain data: nothing here knows the model, which draws itself with it."""
