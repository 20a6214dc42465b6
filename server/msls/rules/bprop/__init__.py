"""Custom gradients, and the use of `grad` and `value_and_grad`."""
