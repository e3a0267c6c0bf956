"""The built-in exercises by name."""

from cardviz.practice.exercise import all_exercises

EXERCISES = {name: task for name, task in all_exercises().items() if task.built_in}
