"""MS5xx: shapes that do not fit."""
