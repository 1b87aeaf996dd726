"""`check`, `hint` and `tally`."""
