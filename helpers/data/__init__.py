"""The data that ship with the workbook, and their loaders."""
