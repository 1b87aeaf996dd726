"""From files on disk to tables and arrays, and back."""
