database_url = "postgres://orders:not-a-secret@db.example.com/orders"
