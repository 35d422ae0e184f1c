"""What the cases are made of."""

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
op = tf.raw_ops
SPECIAL = np.array([0, -0.0, 1, -1, 0.5, -2.5, 3.5, 1e-6, 30, -30, np.inf, -np.inf, np.nan], "f")
WORDS = np.array([["a", "bb", ""], ["d", "a", "f"]])


def floats(*shape, low=-2, dtype="f"):
    """Quarters, which are short to record. The same shape and range give the same numbers."""
    rng = np.random.default_rng([*shape, abs(int(low * 4))])
    return (rng.integers(low * 4, low * 4 + 17, shape) / 4).astype(dtype)


def positive(*shape):
    return floats(*shape, low=0.25)


def ints(*shape, low=-8, dtype="i"):
    return (floats(*shape, low=low / 4) * 4).astype(dtype)


def unknown(value):
    """Hides the shape, so that TensorFlow finds a fault only when it runs the graph."""
    return v1.placeholder_with_default(value, None)


def named(names):
    return [getattr(op, name) for name in names.split()]


def with_gradients(function, *arrays):
    inputs = [tf.constant(array) for array in arrays]
    result = tf.nest.flatten(function(*inputs))
    weights = tf.reshape(tf.range(tf.size(result[0])) % 5 - 2, tf.shape(result[0]))
    gradients = tf.gradients(result[0], inputs, tf.cast(weights, result[0].dtype))
    return result + [tf.convert_to_tensor(each) for each in gradients if each is not None]


def updated(make, is_resource, names, **arguments):
    """The variables that `names` gives, once the op has changed them."""
    variables = [v1.Variable(value, use_resource=is_resource) for value in names.values()]
    handles = {
        name: v.handle if is_resource else v for name, v in zip(names, variables, strict=True)
    }
    with tf.control_dependencies([v.initializer for v in variables]):
        change = make(**handles, **arguments)
    with tf.control_dependencies([change]):
        return [v.read_value() * 1 for v in variables]
