"""The columns of MindSpore's built-in data sets, and what faulty pipelines do in each release."""

from __future__ import annotations

from msls.knowledge.effects import Behaviour, Effect

MODULE = "mindspore.dataset"
DATA_SET = f"{MODULE}.Dataset"

# A column is `name:kind`. A `file` is a picture of any size that is encoded unless `decode` is set,
# and an `aligned` one is of the same size as all others. Sizes such as `28x28x1` are those of a
# uint8 picture. Any other kind is the dtype of a scalar. Docs and runs disagree on the dtype of
# many labels, so one is given only where it was run.
_COLUMNS = {
    "Mnist FashionMnist KMnist": "image:28x28x1 label:uint32",
    "EMnist": "image:28x28x1 label:scalar",
    "QMnist": "image:28x28x1 label",
    "USPS": "image:16x16x1 label:scalar",
    "Semeion": "image label:scalar",
    "Cifar10": "image:32x32x3 label:uint32",
    "Cifar100": "image:32x32x3 coarse_label:uint32 fine_label:uint32",
    "SVHN": "image:32x32x3 label:scalar",
    "STL10": "image:96x96x3 label:int32",
    "ImageFolder Caltech256": "image:file label:int32",
    "Manifest Food101": "image:file label",
    "SUN397": "image:file label:scalar",
    "LSUN Omniglot Places365 RenderedSST2": "image:aligned label:scalar",
    "CelebA": "image:aligned attr",
    "Cityscapes": "image:aligned task",
    "DIV2K": "hr_image:file lr_image:file",
    "Flickr": "image:file annotation",
    "SBU": "image:file caption:str",
    "TextFile EnWik9 PennTreebank WikiText": "text:str",
    "IMDB": "text:str label:int32",
    "AGNews SogouNews": "index:str title:str description:str",
    "AmazonReview": "label:str title:str content:str",
    "DBpedia": "class:str title:str content:str",
    "YahooAnswers": "class:str title:str content:str answer:str",
    "YelpReview": "label:str text:str",
    "IWSLT2016 IWSLT2017 Multi30k": "text:str translation:str",
    "CoNLL2000": "word pos_tag chunk_tag",
    "UDPOS": "word universal stanford",
    "SQuAD": "context:str question:str text answer_start",
    "GTZAN": "waveform:sound sample_rate:scalar label:str",
    "YesNo": "waveform:sound sample_rate:scalar label",
    "CMUArctic": "waveform:sound sample_rate:scalar transcript:str utterance_id:str",
    "LJSpeech": "waveform:sound sample_rate:scalar transcription:str normalized_transcript:str",
    "SpeechCommands": "waveform:sound sample_rate:scalar label:str speaker_id:str utterance_number",
    "Tedlium": "waveform:sound sample_rate:scalar transcript:str talk_id speaker_id identifier",
    "LibriTTS": "waveform:sound sample_rate:scalar original_text:str normalized_text:str "
    "speaker_id chapter_id utterance_id:str",
    # With `...`, the options decide which other columns there are.
    "VOC Coco Caltech101 Flowers102 KITTI WIDERFace SB": "image:file ...",
}
BUILT_IN_COLUMNS = {
    f"{name}Dataset": columns for names, columns in _COLUMNS.items() for name in names.split()
}

# The parameters of the methods that make one data set of another, and the further keywords.
STEP_PARAMETERS = {
    "map": "operations input_columns output_columns num_parallel_workers",
    "batch": "batch_size drop_remainder num_parallel_workers",
}
STEP_KEYWORDS = {
    "map": "python_multiprocessing max_rowsize cache callbacks offload",
    "batch": "per_batch_map input_columns output_columns python_multiprocessing max_rowsize",
}
# The first parameter of each step that needs one.
STEP_NEEDS = {
    "map": "operations", "batch": "batch_size", "padded_batch": "batch_size", "skip": "count",
    "shuffle": "buffer_size", "project": "columns", "filter": "predicate", "split": "sizes",
}  # fmt: skip
# What TensorFlow and PyTorch have and MindSpore's data sets do not, with what does the job here.
FOREIGN_METHODS = {
    "prefetch": "config.set_prefetch_size", "as_numpy_iterator": "create_tuple_iterator",
    "concatenate": "concat", "cardinality": "get_dataset_size", "shard": "num_shards",
    "transform": "map", "size": "get_dataset_size", "unbatch": "", "interleave": "", "cache": "",
}  # fmt: skip
FOREIGN_KEYWORDS = {"drop_last": "drop_remainder", "num_workers": "num_parallel_workers"}
# Keywords of 1.x, by the method that has taken over their job.
REPLACED_KEYWORDS = {"column_order": "project", "pad_info": "padded_batch"}
KEYWORD_OF_1_X = Behaviour({"1.10": Effect.FINE, "2.0": Effect.RAISES})

# A generator object as the source gives its rows in the first pass only.
GENERATOR_OBJECT_AS_SOURCE = Behaviour({"2.0": Effect.WRONG, "2.5": Effect.FINE})
RECORD_TYPES = ("int32", "int64", "float32", "float64", "string", "bytes")
# A `Compose` that starts with `ToPIL` and is called on an array. Before, it gives the array.
COMPOSE_OF_PIL_GIVES_A_TUPLE_SINCE = (2, 5)
