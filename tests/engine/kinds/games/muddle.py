import dice_pot

GAME = dice_pot.declared("muddle", standing=dice_pot.beyond_goal)
