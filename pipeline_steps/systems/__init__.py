"""What a run compares. Each kind of system is one file, and `system.py` says what a kind must tell."""
