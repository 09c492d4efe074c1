add_part(value symbolic)
