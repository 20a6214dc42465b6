"""MS651-MS699: Parameters, optimizers, `Model` and callbacks."""
