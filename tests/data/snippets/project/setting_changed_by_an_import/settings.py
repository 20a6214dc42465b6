import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--compute_type", default="mstype.float16")
config = parser.parse_args([])
