"""Usage: make_checkpoints.py. Rewrites module/ and v1/, in a Python that has TensorFlow.

Each has a variable `w` of [[1, 2], [3, 4], [5, 6]] in two partitions, and gives `y = w * x`.
"""

import shutil
from pathlib import Path

import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

v1 = tf.compat.v1
HERE = Path(__file__).resolve().parent
VALUE = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]


def build(session):
    parts = v1.fixed_size_partitioner(2)
    w = v1.get_variable("w", [3, 2], use_resource=False, partitioner=parts)
    session.run([part.assign(rows) for part, rows in zip(w, (VALUE[:2], VALUE[2:]), strict=True)])
    x = v1.placeholder(tf.float32, [], name="x")
    y = tf.multiply(tf.convert_to_tensor(w), x, name="y")
    return v1.saved_model.predict_signature_def({"x": x}, {"y": y})


def write_module(folder):
    """As TF-Hub does: no saver, and a meta graph with no tags beside one for training."""
    saved = saved_model_pb2.SavedModel(saved_model_schema_version=1)
    with tf.Graph().as_default(), v1.Session() as session:
        signature = build(session)
        for tags in (["train"], []):
            graph = saved.meta_graphs.add()
            graph.CopyFrom(v1.train.export_meta_graph(strip_default_attrs=True))
            graph.ClearField("meta_info_def")
            graph.meta_info_def.tags.extend(tags)
            graph.signature_def["default"].CopyFrom(signature)
        prefix = str(folder / "variables/variables")
        v1.train.Saver().save(session, prefix, write_meta_graph=False, write_state=False)
    (folder / "saved_model.pb").write_bytes(saved.SerializeToString(deterministic=True))


def write_v1(folder):
    with tf.Graph().as_default(), v1.Session() as session:
        build(session)
        saver = v1.train.Saver(write_version=v1.train.SaverDef.V1)
        saver.save(session, str(folder / "model.ckpt"), write_state=False)


for name, write in (("module", write_module), ("v1", write_v1)):
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir()
    write(HERE / name)
