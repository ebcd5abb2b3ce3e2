"""What a document states, in a form that a summary's quantities and dates can be looked up in."""
