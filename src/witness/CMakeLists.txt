add_part(witness value report)
