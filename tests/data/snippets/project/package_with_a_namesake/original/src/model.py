class Net:
    def cuda(self):
        return self
