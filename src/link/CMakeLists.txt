add_part(link ir project)
