"""The ranking stage: a finished model learns to prefer its more faithful summaries."""
