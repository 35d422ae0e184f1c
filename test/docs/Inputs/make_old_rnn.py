"""Writes examples/old_rnn into the current folder, as TensorFlow 1 would. It needs TensorFlow."""

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
tf.set_random_seed(1)

words = tf.placeholder(tf.int32, [None, None], name="words")
labels = tf.placeholder(tf.int32, [None], name="labels")
is_training = tf.placeholder(tf.bool, [], name="is_training")

steps = tf.gather(tf.get_variable("embedding", [16, 4]), tf.transpose(words))
kernel = tf.get_variable("rnn/kernel", [8, 4])
states = tf.scan(
    lambda state, step: tf.tanh(tf.concat([state, step], 1) @ kernel),
    steps,
    tf.zeros([tf.shape(words)[0], 4]),
    name="rnn",
)
last = states[-1]
last = tf.cond(is_training, lambda: tf.nn.dropout(last, rate=0.1), lambda: last)
logits = tf.matmul(last, tf.get_variable("head", [4, 2]), name="logits")
loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss)

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    batch = np.random.default_rng(1).integers(0, 16, [32, 5])
    for _ in range(50):
        session.run(train, {words: batch, labels: batch[:, -1] % 2, is_training: True})
    tf.train.Saver().save(session, "./model.ckpt", write_state=False, strip_default_attrs=True)
