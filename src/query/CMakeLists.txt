add_part(query ir)
