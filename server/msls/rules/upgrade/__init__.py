"""Code that meant something else on an older release."""
