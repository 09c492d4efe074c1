add_part(base PkgConfig::GLIB PkgConfig::XXHASH)
