"""Each test gives an original and its migration as sketches, and what `prove` must say."""

import json
import subprocess
import unittest
from pathlib import Path

from graph import spell_graph

COMMON = """
one = Const() value=[1.0,1.0]
x = Placeholder()
"""
REF = """
v = VariableV2() shape=<2>
v/Assign = Assign(v, one)
v/read = Identity(v)
"""
RESOURCE = """
v = VarHandleOp() shape=<2> shared_name="v"
v/Assign = AssignVariableOp(v, one)
v/read = ReadVariableOp(v)
"""
FUNCTIONS = """
library {
  function {
    signature { name: "Same" input_arg { name: "a" type: DT_FLOAT }
                output_arg { name: "b" type: DT_FLOAT } }
    ret { key: "b" value: "a" }
  }
  function {
    signature { name: "Minus" input_arg { name: "a" type: DT_FLOAT }
                output_arg { name: "b" type: DT_FLOAT } }
    node_def { name: "n" op: "Neg" input: "a" attr { key: "T" value { type: DT_FLOAT } } }
    ret { key: "b" value: "n:y:0" }
  }
}
"""


def prove_texts(original, fixed, *flags):
    Path("a.pbtxt").write_text(original)
    Path("b.pbtxt").write_text(fixed)
    command = ["tf-tidy", "prove", "a.pbtxt", "b.pbtxt", "--format=json", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    report = json.loads(done.stdout)
    assert done.returncode == (report["verdict"] != "proved")
    return report


def graph(*sketches):
    return spell_graph("".join((COMMON, *sketches)).splitlines()) + FUNCTIONS


def swapped(sketch):
    """The writers of `v`, swapped one for one."""
    for op in ("Assign", "AssignAdd"):
        sketch = sketch.replace(f" {op}(v,", f" {op}VariableOp(v,")
    return sketch.replace(" Scatter", " ResourceScatter")


class Pair(unittest.TestCase):
    def prove(self, original, fixed=None, flags=()):
        return prove_texts(
            graph(REF, original), graph(RESOURCE, swapped(fixed or original)), *flags
        )

    def assert_proved(self, report):
        self.assertIsNone(report["gap"])

    def assert_gap(self, report, reason):
        self.assertEqual(report["verdict"], "not-proved")
        self.assertIn(reason, report["gap"]["reason"])


class Buffers(Pair):
    def after_a_write(self, holder):
        return f"{holder}\nbump = AssignAdd(v, one, ^held)\ny = Neg(held, ^bump)"

    def test_a_stale_read_is_refuted(self):
        report = self.prove("bump = AssignAdd(v, one, ^v/read)\ny = Neg(v/read, ^bump)")
        self.assertEqual(report["verdict"], "refuted")
        self.assertEqual(report["gap"]["step"], "the step that runs 'y'")

    def test_a_forwarded_buffer_shows_a_later_write(self):
        for op in ("PlaceholderWithDefault(v/read) shape=<2>", "Same(v/read)", "AddN(v/read) N=1"):
            with self.subTest(op):
                self.assert_gap(self.prove(self.after_a_write(f"held = {op}")), "sees what 'bump'")

    def test_a_computed_tensor_does_not(self):
        for op in ("Neg(v/read)", "Minus(v/read)", "DeepCopy(v/read)"):
            with self.subTest(op):
                self.assert_proved(self.prove(self.after_a_write(f"held = {op}")))

    def test_a_tensor_list_holds_the_buffer(self):
        program = """
        size = Const() dtype=int32 value=[2]
        most = Const() dtype=int32 value=-1
        empty = EmptyTensorList(size, most) element_dtype=float shape_type=int32
        list = TensorListPushBack(empty, v/read) element_dtype=float
        bump = AssignAdd(v, one, ^list)
        y = TensorListStack(list, size, ^bump) element_dtype=float
        """
        self.assert_gap(self.prove(program), "sees what 'bump'")

    def test_a_stack_holds_the_buffer_for_a_step(self):
        program = """
        most = Const() dtype=int32 value=-1
        stack = StackV2(most) elem_type=float
        push = StackPushV2(stack, v/read)
        pop = StackPopV2(stack, ^push) elem_type=float
        """
        self.assert_proved(self.prove(program + "y = Neg(pop)\nbump = AssignAdd(v, y)"))
        late = "bump = AssignAdd(v, one, ^pop)\ny = Neg(pop, ^bump)"
        self.assert_gap(self.prove(program + late), "sees what 'bump'")

    def test_a_queue_holds_it_for_good(self):
        program = """
        queue = FIFOQueueV2() component_types=[float]
        put = QueueEnqueueV2(queue, v/read) Tcomponents=[float]
        """
        self.assertIn("keeps its buffer", self.prove(program)["assumptions"][-1])
        self.assert_gap(self.prove(program + "bump = AssignAdd(v, one)"), "may keep its buffer")

    def test_a_custom_op_stops_nothing_unless_it_gets_the_buffer(self):
        self.assert_proved(self.prove("a = Neg(v/read)\nb = Ours(a)\nbump = AssignAdd(v, b)"))
        self.assert_gap(self.prove("b = Ours(v/read)\nbump = AssignAdd(v, b)"), "may keep")

    def test_a_resource_may_not_share_the_buffer_of_a_ref(self):
        program = "u = VariableV2() shape=<2>\nstep = AssignAdd(u, one)\n"
        original = program + "copy = Assign(v, u)"
        self.assert_gap(self.prove(original), "keeps where the other copies")
        self.assert_proved(
            self.prove(original, program + "own = DeepCopy(u)\ncopy = Assign(v, own)")
        )

    def test_a_fetched_view_shows_the_writes_of_its_step(self):
        program = "bump = AssignAdd(v, one)"
        self.assert_proved(self.prove(program, flags=["--fetch=v/read"]))
        report = self.prove(program, flags=["--fetch=v/read", "--fetch=^bump"])
        self.assert_gap(report, "sees what 'bump'")

    def test_a_scatter_may_not_take_its_own_variable(self):
        program = """
        at = Const() dtype=int32 value=[1,0]
        swap = ScatterUpdate(v, at, v/read) Tindices=int32
        """
        self.assert_gap(self.prove(program), "sees what 'swap'")

    def test_a_predicate_must_not_change_while_its_cond_runs(self):
        program = """
        flag = VariableV2() dtype=bool shape=<>
        yes = Const() dtype=bool value=True
        set = Assign(flag, yes) T=bool
        branch = Switch(x, flag)
        y = Neg(branch:1)
        """
        self.assert_proved(self.prove(program))
        self.assert_gap(self.prove(program + "both = NoOp(^y, ^set)"), "predicate")


class Races(Pair):
    RACE = "y = Neg(v/read)\nbump = AssignAdd(v, one)\nboth = NoOp(^y, ^bump)\n"

    def test_a_pure_reader_could_have_run_at_the_read(self):
        self.assert_proved(self.prove(self.RACE))

    def test_more_order_only_takes_outcomes_away(self):
        ordered = self.RACE.replace("(v, one)", "(v, one, ^y)")
        self.assert_proved(self.prove(self.RACE, ordered))
        self.assert_gap(self.prove(ordered, self.RACE), "no longer waits for 'y'")

    def test_two_snapshots_can_show_what_no_order_of_the_original_does(self):
        program = """
        u = VariableV2() shape=<2>
        a = AssignAdd(u, v/read)
        bump = AssignAdd(v, u)
        both = NoOp(^a, ^bump)
        """
        self.assert_gap(self.prove(program), "an outcome that the original lacks")


class Steps(Pair):
    def test_a_step_may_not_run_more(self):
        program = "bump = AssignAdd(v, one)\ny = Neg(x)"
        report = self.prove(program, program.replace("(x)", "(x, ^bump)"))
        self.assert_gap(report, "now waits for 'bump'")

    def test_a_step_may_not_read_what_need_not_be_set(self):
        report = self.prove("y = Neg(x)", "y = Neg(x, ^v/read)")
        self.assert_gap(report, "need not have been set")

    def test_a_feed_must_reach_the_same_users(self):
        original = "y = Neg(v/read)"
        fixed = "again = ReadVariableOp(v)\ny = Neg(again)"
        self.assert_proved(self.prove(original, fixed))
        self.assert_gap(self.prove(original, fixed, ["--feed=v/read"]), "other operands")

    def test_nothing_is_proved_of_nothing(self):
        self.assert_gap(prove_texts(graph(), graph().replace('"x"', '"z"')), "does not compute it")
        lone = spell_graph(["v = VariableV2() shape=<2>"])
        self.assert_gap(prove_texts(lone, spell_graph(["y = NoOp()"])), "lacks it")

    def test_a_function_must_stay(self):
        original = graph("y = Minus(x)")
        self.assert_gap(prove_texts(original, original.replace('"Neg"', '"Abs"')), "another op")


class Kernels(Pair):
    def test_a_division_by_zero_differs(self):
        program = "at = Const() dtype=int32 value=[0,1]\nd = ScatterDiv(v, at, {}) Tindices=int32"
        self.assert_proved(self.prove(program.format("one")))
        self.assert_gap(self.prove(program.format("x")), "divide by 0")

    def test_scatters_lose_their_lock(self):
        original = """
        at = Const() dtype=int32 value=[0,1]
        a = ScatterAdd(v, at, x) Tindices=int32 use_locking=True
        b = ScatterAdd(v, at, x) Tindices=int32 use_locking=True
        both = NoOp(^a, ^b)
        """
        self.assert_gap(self.prove(original, original.replace("use_locking=True", "")), "lock")

    def test_a_declared_shape_must_hold(self):
        report = self.prove("set = Assign(v, x) validate_shape=False")
        self.assert_gap(report, "another shape than it declares")

    def test_an_added_read_must_follow_the_assignment(self):
        original = graph(REF, "init = NoOp(^v/Assign)")
        racing = graph(RESOURCE, "init = NoOp(^v/Assign, ^v/read)")
        self.assert_gap(prove_texts(original, racing), "need not have been set")
        ordered = graph(RESOURCE, "r = ReadVariableOp(v, ^v/Assign)\ninit = NoOp(^r)")
        self.assert_proved(prove_texts(original, ordered))

    def test_a_resize_still_follows_the_read_that_another_user_held_it_behind(self):
        original = """
        axis = Const() dtype=int32 value=0
        longer = ConcatV2(v/read, x, axis) N=2
        grow = Assign(v, longer) validate_shape=False
        y = L2Loss(v/read, ^grow)
        """
        self.assert_proved(prove_texts(graph(REF, original), graph(REF, original)))
        bypassed = original.replace("ConcatV2(v/read", "ConcatV2(v")
        self.assert_gap(prove_texts(graph(REF, original), graph(REF, bypassed)), "may resize it")

    def test_two_variables_may_not_become_one(self):
        original = graph(REF, "u = VariableV2() shape=<2>\ny = Sub(u, v/read)")
        merged = (
            'u = VarHandleOp() shape=<2> shared_name="v"\nr = ReadVariableOp(u)\ny = Sub(r, v/read)'
        )
        self.assert_gap(prove_texts(original, graph(RESOURCE, merged)), "other operands")


class MetaGraphs(Pair):
    def meta(self, nodes, is_resource):
        variable = r"\n\003v:0\022\010v/Assign\032\010v/read:0" + (
            r"\050\001" if is_resource else ""
        )
        return f"""graph_def {{ {graph(nodes, "y = Neg(v/read)")} }}
        collection_def {{ key: "variables" value {{ bytes_list {{ value: "{variable}" }} }} }}
        collection_def {{ key: "losses" value {{ node_list {{ value: "y:0" }} }} }}
        signature_def {{ key: "serve" value {{
          outputs {{ key: "out" value {{ name: "y:0" dtype: DT_FLOAT }} }} }} }}"""

    def test_what_surrounds_the_graph_must_correspond(self):
        original, fixed = self.meta(REF, False), self.meta(RESOURCE, True)
        self.assert_proved(prove_texts(original, fixed))
        for old, new, reason in [
            ('key: "out"', 'key: "result"', "declare it differently"),
            ('name: "y:0"', 'name: "v/read:0"', "another value"),
            ('value: "y:0"', 'value: "x:0"', "another value"),
            ('key: "losses"', 'key: "gains"', "names other nodes"),
            (r"\050\001", "", "is_resource"),
        ]:
            with self.subTest(new):
                self.assert_gap(prove_texts(original, fixed.replace(old, new)), reason)


unittest.main()
