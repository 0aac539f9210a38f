"""Makes and reads the training corpus."""
