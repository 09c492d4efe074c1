add_part(kernel query value project)
