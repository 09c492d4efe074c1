add_part(host link model witness project m)
