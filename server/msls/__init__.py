"""msls, a language server and checker for MindSpore. Its Python modules are private."""

__version__ = "0.1.0"
