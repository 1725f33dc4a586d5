"""What a placement tells besides each row’s segment: who moved or lapsed, and what drifted."""
