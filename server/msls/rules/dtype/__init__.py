"""MS6xx: dtypes that an operator refuses."""
