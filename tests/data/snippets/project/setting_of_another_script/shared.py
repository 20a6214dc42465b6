import argparse

config = argparse.ArgumentParser().parse_args([])


def padded(count, devices):
    if count % devices:
        config.logger.info("the last batch is padded")
    return count + -count % devices
