"""Names, arguments and devices, held against the API of the release."""
