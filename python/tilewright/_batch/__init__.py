"""`batch`: find the `_inputs`, answer each (`_answering`), and record them (`_files`) in `_results` and a `_mirror`."""
