import logging

from shared import config, padded

config.logger = logging.getLogger()
print(padded(10, 8))
