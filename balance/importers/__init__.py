"""Reading what people keep in other programs: card sheets and logs of real games."""
