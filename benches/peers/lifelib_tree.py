"""Prints the seconds and population of a run on lifelib's HashLife (1 layer) or StreamLife (-1)."""

import sys
import time

import lifelib

path, generations, rule, layers, megabytes = sys.argv[1:]
tree = lifelib.load_rules(rule).lifetree(n_layers=int(layers), memory=int(megabytes))
start = time.perf_counter()
population = tree.load(path).advance(int(generations)).population
print(time.perf_counter() - start, population)
