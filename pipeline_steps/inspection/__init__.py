"""What `faithsum inspect` shows."""
