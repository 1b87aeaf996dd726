"""What is normal for a machine, and the verdict on each row. Arrays only: no names, no text."""
