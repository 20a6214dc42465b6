"""Runs code on real MindSpore in another process, here or over ssh, and only when asked."""
