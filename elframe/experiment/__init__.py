"""From a user's settings to a stored run.

- `config`: the settings, as plain data. `plan` looks their names up, and checks them.
- `problem`: the environment or the data, and its benchmark.
- `assembly`: the solver and its parts, built and fitted. `saved` is their folder.
- `model`: a problem with its solver, which users can question.
- `isolation`: what a solver is shown, and under which names.
- `running`: the main job. `solving` collects answers, and `active` answers a solver's questions.
- `workload`: telling the solver and its parts what the run will ask of them.
- `results`, `diagnosis`, `provenance`: the scores, the causes of failures, and what decided them.
"""
