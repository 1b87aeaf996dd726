"""What a learner takes to work, by kind of input. Notebooks import its names from `helpers`."""
