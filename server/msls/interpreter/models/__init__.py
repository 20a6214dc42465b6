"""What MindSpore's and NumPy's functions and classes do, beyond shapes."""
