"""`elframe peano`: judge sentences with a mental model, or draw what the models learned."""

import json
from pathlib import Path

import click
from attrs import asdict

from .logic.verdicts import Verdict
from .models import MODELS, make_judge
from .parametric.training import DIMENSION, MAX_DIMENSION, MIN_DIMENSION, train
from .parser import Sentence, parse_sentence, read_sentences
from .prototype.training import train_order

_COLOURS = {"true": "green", "false": "red", "unknown": "yellow", "unrefuted": "cyan"}
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


_axioms = click.option(
    "--axioms", type=_FILE, help="Learn from these axioms, one a line, not the built-in ones."
)
_dimension = click.option(
    "--dimension",
    type=click.IntRange(MIN_DIMENSION, MAX_DIMENSION),
    help=f"Of the parametric model's vectors; {DIMENSION} by default.",
)
_seed = click.option("--seed", type=click.IntRange(0), default=0, help="Seeds the training.")


@click.group()
def peano() -> None:
    """Mental models of arithmetic, learned from axioms alone."""


@peano.command()
@click.argument("texts", metavar="SENTENCE...", nargs=-1)
@click.option(
    "--file",
    "files",
    type=_FILE,
    multiple=True,
    help="Judge its sentences too, one a line. Repeatable.",
)
@click.option("--model", type=click.Choice(MODELS), default=MODELS[0], show_default=True)
@_axioms
@_dimension
@_seed
@click.option("--json", "as_json", is_flag=True, help="Print one JSON list.")
def judge(
    texts: tuple[str, ...],
    files: tuple[Path, ...],
    model: str,
    axioms: Path | None,
    dimension: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Say whether sentences are true of the natural numbers.

    \b
    elframe peano judge "forall x y . x + y = y + x"
    elframe peano judge "forall x . exists y . x = y + y"
    """
    sentences = [parse_sentence(text, f"Sentence {n}") for n, text in enumerate(texts, 1)]
    sentences += [sentence for file in files for sentence in read_sentences(file)]
    if not sentences:
        raise click.UsageError('Give a sentence, such as "forall x . S(x) > x", or a --file.')
    theory = read_sentences(axioms) if axioms else None
    chosen = make_judge(model, theory, dimension=dimension, seed=seed)
    verdicts = ((sentence, chosen.judge(sentence.formula)) for sentence in sentences)
    if as_json:
        records = [{"sentence": sentence.text, **asdict(verdict)} for sentence, verdict in verdicts]
        click.echo(json.dumps(records, indent=2))
    else:
        for sentence, verdict in verdicts:
            click.echo(_describe(sentence, verdict))


@peano.command()
@click.argument("image", type=click.Path(dir_okay=False, path_type=Path))
@_axioms
@_dimension
@_seed
def draw(image: Path, axioms: Path | None, dimension: int | None, seed: int) -> None:
    """Draw the learned number line, half-spaces and prototypes into IMAGE (.png, .svg or .pdf)."""
    from .drawing import draw_models  # matplotlib takes longer to import than judging takes

    theory = read_sentences(axioms) if axioms else None
    network = train(theory, dimension=dimension or DIMENSION, seed=seed)
    draw_models(network, train_order(seed=seed), image, seed)
    click.echo(f"Wrote {click.format_filename(image)}", err=True)


def _describe(sentence: Sentence, verdict: Verdict) -> str:
    word = click.style(f"{verdict.verdict:<9}", fg=_COLOURS[verdict.verdict], bold=True)
    lines = [f"{word} {sentence}"]
    examples = {"counterexample": verdict.counterexample, "for example": verdict.witness}
    for label, values in examples.items():
        if values:
            lines.append(f"{label}: {', '.join(f'{k} = {v}' for k, v in values.items())}")
    if verdict.reason:
        lines.append(f"because {verdict.reason}")
    return f"\n{'':10}".join(lines)
