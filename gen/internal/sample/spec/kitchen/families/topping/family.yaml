description: What goes on a pizza.
