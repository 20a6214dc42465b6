"""What MindSpore is in each release: generated API tables and written behaviour tables."""
