"""z3, as the oracle that Peano's tests and benchmarks check verdicts against."""

import z3

from elframe_peano.logic import syntax

_OPERATORS = {
    syntax.Successor: "+ 1",
    syntax.Plus: "+",
    syntax.Times: "*",
    syntax.Equal: "=",
    syntax.Greater: ">",
    syntax.Not: "not",
    syntax.And: "and",
    syntax.Or: "or",
    syntax.Iff: "=",
}
_EFFORT = 300_000  # In z3's own steps, so that the same sentences are labelled on any machine.


def is_true(sentence: syntax.Formula) -> bool | None:
    """Whether a sentence holds of the naturals, or None if z3 gives up."""
    denial = z3.parse_smt2_string(f"(assert (not {_smt(sentence)}))")
    for tactic in ("smt", "qsat", "qe2"):
        solver = z3.Then("simplify", tactic, "smt").solver()
        solver.set("rlimit", _EFFORT // 10 if tactic == "smt" else _EFFORT)
        solver.add(denial)
        if (answer := solver.check()) != z3.unknown:
            return bool(answer == z3.unsat)
    return None


def _smt(node: syntax.Node) -> str:
    match node:
        case syntax.Variable(name):
            return f"|{name}|"
        case syntax.Numeral(value):
            return str(value)
        case syntax.Forall(names, body):
            declared = " ".join(f"(|{name}| Int)" for name in names)
            natural = " ".join(f"(>= |{name}| 0)" for name in names)
            return f"(forall ({declared}) (=> (and {natural}) {_smt(body)}))"
    return f"({_OPERATORS[type(node)]} {' '.join(map(_smt, syntax.children(node)))})"
