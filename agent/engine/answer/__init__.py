"""What code writes into an answer, under it, or in its place."""
