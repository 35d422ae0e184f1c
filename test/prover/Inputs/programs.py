"""Random programs on ref variables, with views, conds, loops, resizes and some races."""

from graphs import Node

FLOAT = {"T": "type: DT_FLOAT"}
INT = {"T": "type: DT_INT32"}
BOOL = {"T": "type: DT_BOOL"}
PAIR = "shape { dim { size: 2 } }"
VARIABLES = ["u", "v"]


class Builder:
    """Adds nodes in program order, and usually puts conflicting accesses in that order too."""

    def __init__(self, rng):
        self.rng = rng
        self.nodes = []
        self.carelessness = rng.choice([0, 0, 0.15, 0.4])

    def add(self, op, inputs, attributes=FLOAT, name=None):
        name = name or f"{op.lower()}{len(self.nodes)}"
        data = [source for source in inputs if source[0] != "^"]
        controls = sorted({source for source in inputs if source[0] == "^"})
        self.nodes.append(Node(name, op, data + controls, dict(attributes)))
        return name

    def constant(self, numbers, dtype="FLOAT", after=()):
        is_list = isinstance(numbers, list)
        shape = f"dim {{ size: {len(numbers)} }}" if is_list else ""
        field = "float_val" if dtype == "FLOAT" else "int_val"
        elements = " ".join(f"{field}: {n}" for n in (numbers if is_list else [numbers]))
        value = f"tensor {{ dtype: DT_{dtype} tensor_shape {{ {shape} }} {elements} }}"
        return self.add("Const", after, {"dtype": f"type: DT_{dtype}", "value": value})

    def pair(self, after=()):
        return self.constant([self.rng.randrange(2, 50) for _ in range(2)], after=after)

    def after(self, names):
        return [f"^{name}" for name in names if self.rng.random() >= self.carelessness]


class Scope:
    """What the top level, a branch or a loop body can use. `bring` leads an outer tensor in."""

    def __init__(self, builder, outer=None, bring=None, pivot=()):
        self.builder, self.pivot = builder, list(pivot)
        self.writes = {name: [] for name in VARIABLES}
        self.reads = {name: [] for name in VARIABLES}
        self.bring = bring or (lambda tensor, is_ref: tensor)
        self.outer = outer
        self.values = [self.bring(outer.value(), False)] if outer else ["x"]
        self.refs = {}
        self.views = {}

    def value(self):
        return self.builder.rng.choice(self.values)

    def ref(self, name):
        if name not in self.refs:
            self.refs[name] = self.bring(self.outer.ref(name), True) if self.outer else name
        return self.refs[name]

    def view(self, name):
        if name not in self.views:
            first = self.bring(self.outer.view(name), False) if self.outer else f"{name}/read"
            self.views[name] = [first]
        return self.builder.rng.choice([*self.views[name], self.views[name][0], self.ref(name)])

    def statement(self):
        builder, rng = self.builder, self.builder.rng
        name, kind = rng.choice(VARIABLES), rng.random()
        waits = builder.after(self.writes[name]) + self.pivot
        if kind < 0.35:
            waits += builder.after(self.reads[name])
            operand = self.value() if rng.random() < 0.8 else self.view(rng.choice(VARIABLES))
            op = rng.choice(["Assign", "AssignAdd", "AssignSub"])
            write = builder.add(op, [self.ref(name), operand, *waits])
            self.writes[name], self.reads[name] = [write], []
            if rng.random() < 0.3:
                self.view(name)
                self.views[name].append(write)
        elif kind < 0.5:
            view, waits = self.view(name), rng.choice([waits, self.pivot])
            if rng.random() < 0.5:
                view = builder.add("Identity", [view, *waits])
            else:
                shape = builder.constant([2], "INT32", self.pivot)
                view = builder.add("Reshape", [view, shape, *waits])
            self.views[name].append(view)
        else:
            operands = rng.sample([self.view(name), self.value()], 2)
            result = builder.add(rng.choice(["Add", "Sub", "Mul"]), operands + waits)
            self.reads[name].append(result)
            if rng.random() < 0.2:
                result = builder.add("LeakyRelu", [result], FLOAT | {"alpha": "f: 2"})
            self.values.append(result)

    def accesses(self):
        return [node for name in VARIABLES for node in self.writes[name] + self.reads[name]]

    def result(self):
        """A computed value or a view, after what the scope has done."""
        rng = self.builder.rng
        tensor = self.values[-1] if rng.random() < 0.7 else self.view(rng.choice(VARIABLES))
        waits = self.builder.after(self.accesses()) + self.pivot
        return self.builder.add("Identity", [tensor, *waits])

    def follow(self, block):
        for name in VARIABLES:
            self.writes[name], self.reads[name] = [block], []
        self.values.append(self.builder.add("Add", [block, self.value()]))
        for name in VARIABLES:
            self.reads[name].append(self.values[-1])


def add_cond(scope):
    builder = scope.builder
    predicate = scope.bring("p", False, BOOL) if scope.outer else "p"
    predicate = builder.add(
        "Identity", [predicate, *builder.after(scope.accesses()), *scope.pivot], BOOL
    )
    pivots = builder.add("Switch", [predicate, predicate], BOOL)
    results = []
    for port in (0, 1):

        def bring(tensor, is_ref, port=port):
            return f"{builder.add('RefSwitch' if is_ref else 'Switch', [tensor, predicate])}:{port}"

        pivot = builder.add("Identity", [f"{pivots}:{port}"], BOOL)
        branch = Scope(builder, scope, bring, [f"^{pivot}"])
        for _ in range(builder.rng.randrange(3)):
            branch.statement()
        results.append(branch.result())
    scope.follow(builder.add("Merge", results, FLOAT | {"N": "i: 2"}))


def add_loop(scope):
    builder, rng = scope.builder, scope.builder.rng
    frame = {"frame_name": 's: "loop"', "parallel_iterations": f"i: {rng.choice([1, 10, 10])}"}

    def enter(tensor, is_ref=False, dtype=FLOAT, is_constant="true"):
        attributes = dtype | frame | {"is_constant": f"b: {is_constant}"}
        return builder.add("RefEnter" if is_ref else "Enter", [tensor], attributes)

    start = builder.constant(0, "INT32", builder.after(scope.accesses()))
    first = scope.value() if rng.random() < 0.7 else scope.view(rng.choice(VARIABLES))
    merges = [
        builder.add(
            "Merge", [enter(value, False, dtype, "false"), f"next{k}"], dtype | {"N": "i: 2"}
        )
        for k, (value, dtype) in enumerate([(start, INT), (first, FLOAT)])
    ]
    goes_on = builder.add(
        "LoopCond", [builder.add("Less", [merges[0], enter("n", False, INT)], INT)], {}
    )
    counter = builder.add("Switch", [merges[0], goes_on], INT)
    carried = builder.add("Switch", [merges[1], goes_on])
    pivot = builder.add("Identity", [f"{counter}:1"], INT)

    body = Scope(builder, scope, enter, [f"^{pivot}"])
    body.values.append(builder.add("Identity", [f"{carried}:1"]))
    for _ in range(rng.randrange(1, 4)):
        body.statement()
    if rng.random() < 0.2:
        add_cond(body)
    result = body.result()
    one = builder.constant(1, "INT32", body.pivot)
    step = builder.add("Add", [pivot, one, *builder.after([result])], INT)
    builder.add("NextIteration", [step], INT, "next0")
    builder.add("NextIteration", [result], FLOAT, "next1")
    done = builder.add("Exit", [counter], INT)
    scope.follow(builder.add("Identity", [builder.add("Exit", [carried]), *builder.after([done])]))


def add_growth(scope):
    """A third variable that an assignment resizes, looked at before or after that."""
    builder, rng = scope.builder, scope.builder.rng
    unchecked = FLOAT | {"validate_shape": "b: false"}
    value = scope.value()
    if rng.random() < 0.7:
        attributes = FLOAT | {"N": "i: 2"}
        value = builder.add("ConcatV2", ["w/read", value, builder.constant(0, "INT32")], attributes)
    grow = builder.add("Assign", ["w", value, *builder.after(["w/read"])], unchecked)
    norm = builder.add("L2Loss", [rng.choice(["w", "w/read", grow]), *builder.after([grow])])
    scope.values.append(builder.add("Add", [norm, scope.value(), f"^{grow}"]))


def random_program(rng):
    """Its steps are `init`, `copy` and `out`."""
    builder = Builder(rng)
    builder.add("Placeholder", [], {"dtype": "type: DT_FLOAT", "shape": PAIR}, "x")
    builder.add("Placeholder", [], {"dtype": "type: DT_BOOL"}, "p")
    builder.add("Placeholder", [], {"dtype": "type: DT_INT32"}, "n")
    for name in [*VARIABLES, "w"]:
        builder.add("VariableV2", [], {"dtype": "type: DT_FLOAT", "shape": PAIR}, name)
        builder.add("Assign", [name, builder.pair()], name=f"{name}/Assign")
        builder.add("Identity", [name], name=f"{name}/read")
    builder.add("NoOp", ["^u/Assign", "^v/Assign", "^w/Assign"], {}, "init")
    builder.add("NoOp", [f"^{builder.add('Assign', ['u', 'v/read'])}"], {}, "copy")

    scope = Scope(builder)
    parts = [Scope.statement] * rng.randrange(2, 6)
    parts += [add for add in (add_cond, add_loop, add_growth) if rng.random() < 0.3]
    rng.shuffle(parts)
    for add in parts:
        add(scope)
    if rng.random() < 0.2:
        operands = [scope.view(rng.choice(VARIABLES)), *(f"^{v}" for v in scope.values)]
        builder.add("Identity", operands + [f"^{a}" for a in scope.accesses()], name="out")
    else:
        operands = ["x", *scope.values, *(f"^{a}" for a in scope.accesses())]
        builder.add("AddN", operands, FLOAT | {"N": f"i: {len(scope.values) + 1}"}, "out")
    return builder.nodes
