"""PyTorch habits that raise, or that silently mean something else."""
