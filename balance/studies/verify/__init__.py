"""`balance verify`: are a game's rules sound?"""
