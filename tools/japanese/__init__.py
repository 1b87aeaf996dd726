"""The Japanese edition: its catalogue, helpers/ja.po, and the folder ja/ that is built from it."""
