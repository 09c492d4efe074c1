add_part(link rules project)
