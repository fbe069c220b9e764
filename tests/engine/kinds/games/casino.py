import dice_pot

GAME = dice_pot.declared("casino", outcome="payoff")
