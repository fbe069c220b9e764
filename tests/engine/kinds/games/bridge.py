import dice_pot

GAME = dice_pot.declared("bridge", min_players=4, max_players=4, teams=((0, 2), (1, 3)))
