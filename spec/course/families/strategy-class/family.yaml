description: A strategy's class. Generators propose cards; filters rescale their scores.
