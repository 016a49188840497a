sink_password = "not\\a-real-secret"
