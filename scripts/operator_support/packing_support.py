def entry_of(n):
    return None
