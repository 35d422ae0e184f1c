"tfg.func"() ({
^bb0(%x: tensor<f32>, %control: !tf_type.control):
  %y:2 = "tfg.Neg"(%x) {T = f32, _mlir_name = "y"} : (tensor<f32>) -> (tensor<f32>, !tf_type.control)
  "tfg.return"(%y#0) {control_ret_attrs = []} : (tensor<f32>) -> ()
}) {arg_attrs = [{tfg.name = "a"}, {tfg.name = "b"}], res_attrs = [{tfg.name = "c"}], sym_name = "f",
    function_type = (tensor<f32>, !tf_type.control) -> tensor<f32>} : () -> ()
