import dice_pot

GAME = dice_pot.declared("raft", outcome="together", standing=dice_pot.beyond_goal)
