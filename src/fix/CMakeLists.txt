add_part(fix report query)
