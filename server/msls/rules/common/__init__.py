"""What several families of rules share. No rule lives here."""
