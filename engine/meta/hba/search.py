"""The genetic algorithm that chooses the thresholds."""

from functools import cache

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.meta.hba.objective import Objective
from fitbench.engine.meta.hba.thresholds import Thresholds

POPULATION, ELITES = 20, 2
MUTATION_CHANCE, MUTATION_SPREAD = 0.3, 0.15
GENERATIONS, PATIENCE = 30, 8


def search(objective: Objective, seed: int) -> tuple[Thresholds, Floats]:
    """The fittest thresholds, and each generation's best and median fitness."""
    random, genome = np.random.default_rng(seed), objective.genome
    sides = 2 if objective.two_classes else 1
    fitness_of = cache(objective.fitness)

    def decoded(genes: Floats) -> Thresholds:
        return genome.thresholds(np.repeat(genes, 2 // sides))

    population = random.random((POPULATION, 2 * sides))
    founders = (0, 1), (0, 0), (objective.modest_gene, 0), (1, 0)  # α and β; first, no spheres
    population[: len(founders)] = np.repeat(founders, sides, axis=1)
    history: list[tuple[float, float]] = []
    while True:
        fitness = np.array([fitness_of(decoded(genes)) for genes in population])
        population = population[np.argsort(fitness, stable=True)]
        history.append((fitness.min(), float(np.median(fitness))))
        recent = [best for best, _ in history[-1 - PATIENCE :]]
        stalled = len(recent) > PATIENCE and recent[0] - recent[-1] <= objective.negligible
        if stalled or len(history) == GENERATIONS:
            return decoded(population[0]), np.array(history)
        population = np.vstack([population[:ELITES], _children(population, random)])


def _children(ranked: Floats, random: np.random.Generator) -> Floats:
    shape = POPULATION - ELITES, ranked.shape[1]
    tournaments = random.integers(POPULATION, size=(2, 2, shape[0]))
    mothers, fathers = ranked[tournaments.min(axis=0)]
    children = np.where(random.random(shape) < 0.5, mothers, fathers)
    mutations = (random.random(shape) < MUTATION_CHANCE) * random.normal(0, MUTATION_SPREAD, shape)
    return (children + mutations).clip(0, 1)
