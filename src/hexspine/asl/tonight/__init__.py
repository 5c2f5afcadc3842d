"""A scenario in progress: whose phase it is, and what each piece has done and suffered."""
