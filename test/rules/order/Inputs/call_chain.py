"""Prints a chain of functions, each of which reads a variable of its own and calls the next."""

import sys

length = int(sys.argv[1])
print("!var = tensor<!tf_type.resource<tensor<f32>>>")
for index in range(length):
    print(f"""func.func @f{index}() {{
  %v = "tf.VarHandleOp"() {{shared_name = "v{index}"}} : () -> !var
  %y = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
  call @f{index + 1}() : () -> ()
  return
}}""")
print(f"func.func @f{length}() {{ return }}")
