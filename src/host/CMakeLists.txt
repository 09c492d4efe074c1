add_part(host link rules project m)
