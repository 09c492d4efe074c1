add_part(link query project)
