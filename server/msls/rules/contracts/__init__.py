"""Arguments that MindSpore was measured to refuse. See docs/contracts.md."""
