"""Reading the result of a run: from the runner's records to steps and findings."""
