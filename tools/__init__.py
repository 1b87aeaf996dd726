"""Tools for people who change the workbook."""
