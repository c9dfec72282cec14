"""Language models as solvers and as parts, and elframe's games in other tools.

- `plugin`, `options`: what is offered. They import nothing heavy.
- `solver`, `generator`, `interpreter`: the three roles, on the base in `role`.
- `prompts`, `examples`, `spelling`, `templates/`: what a model is shown.
- `replies`, `reading`: what it says, and what that is taken to mean.
- `client`, `endpoint`, `store`: sending a request, once.
- `exam`, `inspect_task`, `gym`: the same games for Inspect and Gymnasium.
"""
