"""What fails, or goes silently wrong, where code is compiled."""
