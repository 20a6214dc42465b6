from src.model import Net

Net().cuda()  # silent: MS702
